import os
import subprocess
import sys

import numpy as np  # noqa: F401  (it loads a BLAS)
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from embedcore.resources.threads import single_threaded_blas


def threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_the_limit_lasts_until_the_outermost_leaves():
    with threadpool_limits(2, "blas"):
        before = threads()
        with single_threaded_blas():
            with single_threaded_blas():
                assert threads() == {1}
            assert threads() == {1}
        assert threads() == before


# Each call runs in the parent, which starts OpenMP's threads, and then in a child under an alarm.
PROGRAM = """
import os, signal
import numpy as np
import embedcore as ec

corpus = ec.load_corpus("royalty")
vectors = ec.Vectors(map(str, range(30)), np.random.default_rng(0).normal(size=(30, 8)))
calls = {
    "classify": lambda: ec.classify("reviews", epochs=1).test_accuracy,
    "align": lambda: ec.align("reviews_de", epochs=1).retrieval_accuracy,
    "train": lambda: len(ec.train(corpus, loss="softmax", threads=2, epochs=1, dim=300)),
    "project": lambda: ec.project(vectors, "tsne").words,
}
results = {name: call() for name, call in calls.items()}
for name, call in calls.items():
    if not (child := os.fork()):
        signal.alarm(60)
        os._exit(call() != results[name])
    print(name, os.waitpid(child, 0)[1], flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by default")
def test_a_forked_child_repeats_what_its_parent_ran():
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    done = subprocess.run([sys.executable, "-c", PROGRAM], env=environment, capture_output=True, text=True)
    assert done.stdout.splitlines() == ["classify 0", "align 0", "train 0", "project 0"], done.stderr
