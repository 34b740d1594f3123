"""Compiling ahead, in another process."""

import subprocess
import sys

import pytest

from embedcore.training.kernel.compiling import one_at_a_time
from embedui.work import first_kernel


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("EMBEDCORE_CACHE", str(tmp_path))
    monkeypatch.setattr(first_kernel, "cpu_count", lambda: 2)


def test_it_starts_only_where_it_gains_something(monkeypatch, tmp_path):
    monkeypatch.setattr(first_kernel, "SCRIPT", "import embedcore")
    assert first_kernel.launch().wait() == 0
    with monkeypatch.context() as patch:
        patch.setattr(first_kernel, "cpu_count", lambda: 1)
        assert first_kernel.launch() is None
    (tmp_path / "kernels").touch()
    assert first_kernel.launch() is None
    monkeypatch.setenv("EMBEDCORE_CACHE", str(tmp_path / "kernels" / "under a file"))
    assert first_kernel.launch() is None


def test_runs_wait_for_it_but_not_for_ever(monkeypatch):
    process = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    held, wait = [], process.wait
    monkeypatch.setattr(process, "wait", lambda *most: held.append(one_at_a_time.locked()) or wait(*most))
    monkeypatch.setattr(first_kernel, "MOST_SECONDS", 0.01)
    first_kernel.wait_for(process)
    assert held[0] and process.returncode
    process.stdin.close()
