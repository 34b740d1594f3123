"""Compiling ahead, in another process."""

import subprocess
import sys

import pytest

from embedcore.resources.compiling import compile_lock
from embedui.queries import warm_up
from tools.driving import ROOT


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("EMBEDCORE_CACHE", str(tmp_path))
    monkeypatch.setattr(warm_up, "cpu_count", lambda: 2)


def test_it_starts_only_where_it_gains_something(monkeypatch, tmp_path):
    monkeypatch.setattr(warm_up, "KERNEL_SCRIPT", "import embedcore")
    assert warm_up.start_kernel_compiler().wait() == 0
    with monkeypatch.context() as patch:
        patch.setattr(warm_up, "cpu_count", lambda: 1)
        assert warm_up.start_kernel_compiler() is None
    (tmp_path / "kernels").mkdir()
    (code := tmp_path / "kernels" / "reversed_skipgram_word_and_noise.1.code").touch()
    assert warm_up.start_kernel_compiler() is None
    monkeypatch.setenv("EMBEDCORE_CACHE", str(code / "under a file"))
    assert warm_up.start_kernel_compiler() is None


def test_runs_wait_for_it_but_not_for_ever(monkeypatch):
    process = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    held, wait, lock = [], process.wait, compile_lock("embedcore.training.kernel")
    monkeypatch.setattr(process, "wait", lambda *most: held.append(lock.locked()) or wait(*most))
    monkeypatch.setattr(warm_up, "KERNEL_TIMEOUT_SECONDS", 0.01)
    warm_up.wait_for_kernel(process)
    assert held[0] and process.returncode
    process.stdin.close()


FIRST_PAGE = """
import sys
from embedui.queries import warm_up
warm_up.start_kernel_compiler = lambda: None
warm_up.before_the_first_page()
print(hasattr(sys.modules.get("pandas"), "Series"))
"""


def test_pandas_is_whole_before_any_job_could_import_it_beside_a_chart():
    ran = subprocess.run([sys.executable, "-c", FIRST_PAGE], cwd=ROOT, capture_output=True, text=True)
    assert ran.stdout.strip() == "True", ran.stderr
