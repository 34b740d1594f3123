from dataclasses import replace

import pytest

from embedcore.resources import limits
from embedcore.workspace import lookup, on_disk
from embedcore.workspace.in_memory import Pool


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def reopen(monkeypatch):
    """A workspace on disk, as a new process finds it."""

    def opened(name="a" * 32):
        on_disk.LOADED.discard()
        return on_disk.DiskWorkspace(on_disk.workspaces_folder() / name)

    return opened


@pytest.fixture
def hosted(monkeypatch):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    monkeypatch.setattr(lookup, "POOL", Pool())
    return lookup.POOL


@pytest.fixture
def limit(monkeypatch):
    def changed(**values):
        monkeypatch.setitem(limits.PROFILES, limits.profile(), replace(limits.limits(), **values))

    return changed
