import os
import subprocess
import sys
from pathlib import Path

# Makes everything unimportable but torch, NumPy, SciPy, numba and what they require, then runs a module.
BARE = """
import runpy, sys
from importlib import metadata
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

kept = ["torch", "numpy", "scipy", "numba"]
for name in kept:
    needs = map(Requirement, metadata.requires(name) or [])
    kept += {canonicalize_name(n.name) for n in needs if not n.marker or n.marker.evaluate()} - set(kept)
for module, owners in metadata.packages_distributions().items():
    if module != "embedcore" and set(kept).isdisjoint(map(canonicalize_name, owners)):
        sys.modules[module] = None
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
"""


def run_bare(*arguments):
    environment = {name: value for name, value in os.environ.items() if name != "EMBEDCORE_CACHE"}
    command, root = [sys.executable, "-c", BARE, *arguments], Path(__file__).parents[2]
    done = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def test_the_gpu_tests_run_on_a_bare_machine():
    assert "OK" in run_bare("unittest", "tests.gpu.test_gpu.WithoutAGpu").stderr


def test_the_gpu_benchmark_runs_on_a_bare_machine(tmp_path, animals):
    tokens = tmp_path / "tokens.txt"
    tokens.write_text("\n".join(map(" ".join, animals.sentences())), "utf-8")
    table = run_bare("benchmarks.gpu", tokens, "--device=cpu", "--repeats=1", "--methods=skipgram").stdout
    assert "| skipgram | CPU kernel |" in table
    assert "| skipgram | as a GPU would" in table
