"""The library leaves the process that imports it as it found it. The check needs a fresh process."""

import csv
import gc
import json
import logging
import os
import random
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import matplotlib.figure
import nltk
import numba
import numpy as np
import pooch
import pypdf  # noqa: F401
import pytest
import sklearn.manifold
import threadpoolctl
import torch


def host_state():
    loggers = [logging.root, logging.getLogger("pypdf"), pooch.get_logger()]
    return {
        "csv": (csv.field_size_limit(), csv.list_dialects()),
        "loggers": [
            (log.level, log.disabled, log.propagate, [*log.handlers, *log.filters]) for log in loggers
        ],
        "nltk": list(nltk.data.path),
        "environment": dict(os.environ),
        "interpreter": (list(sys.path), sys.getrecursionlimit(), sys.getswitchinterval(), Path.cwd()),
        "gc": (gc.isenabled(), gc.get_threshold()),
        "signals": [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        "warnings": warnings.showwarning,
        "random": hash(random.getstate()),
        "numpy random": hash(np.random.get_state()[1].tobytes()),
        "torch random": hash(torch.get_rng_state().numpy().tobytes()),
        "numpy": (np.geterr(), np.get_printoptions()),
        "torch": (torch.get_num_threads(), torch.get_default_dtype(), torch.is_grad_enabled()),
        "numba": numba.config.CACHE_DIR,
        "sklearn": sklearn.get_config(),
        "matplotlib": dict(dict.items(matplotlib.rcParams)),
        "threads": {pool["filepath"]: pool["num_threads"] for pool in threadpoolctl.threadpool_info()},
    }


def use_the_library(folder):
    import embedcore as ec
    from embedcore.datasets import downloads, wordnet_senses
    from tests.course_server import serving
    from tests.sources.builders import pdf

    (folder / "long.csv").write_text(f'text,label\n"{"otters, swim " * 20_000}",a\nherons wait,b\n')
    assert ec.load_corpus(folder / "long.csv").token_count == 40_002
    (folder / "page.pdf").write_bytes(pdf("Otters swim."))
    assert ec.load_corpus(folder / "page.pdf").token_count == 2
    with pytest.MonkeyPatch.context() as patch, serving({"text8": b"otters"}, patch, folder):
        assert downloads.fetch("text8").read_bytes() == b"otters"
    assert wordnet_senses.senses("otters") and wordnet_senses.categories(["otters"]) == ["noun.substance"]
    for method in ("svd", "skipgram", "cw"):
        vectors = ec.train(ec.load_corpus("animals"), method)
    vectors.save(folder / "run.safetensors")
    ec.load_vectors(folder / "run.safetensors").to_torch()
    ec.project(vectors, method="tsne").save(folder / "map.pdf")


def test_the_library_leaves_its_host_as_it_found_it(tmp_path):
    command = [sys.executable, "-m", "tests.core.test_host_state", tmp_path]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {}
    assert "Downloading" not in done.stderr


if __name__ == "__main__":
    csv.field_size_limit(1000)  # the host's own choice neither changes nor limits the library
    before = host_state()
    use_the_library(Path(sys.argv[1]))
    after = host_state()
    print(json.dumps({name: f"{was} -> {after[name]}" for name, was in before.items() if was != after[name]}))
