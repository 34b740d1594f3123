"""The hosted profile's limits, at their real sizes."""

import time

import pytest

from embedcore.errors import InputError
from embedcore.io import Upload
from embedcore.resources.limits import MB
from embedcore.workspace.lookup import new_key, workspace_of
from tests.workspace.samples import exported, files, fill, opened

pytestmark = pytest.mark.usefixtures("hosted")
LARGE = [Upload("large.txt", bytes(19 * MB))]  # one object, however often it is counted


def visitor_with(count):
    workspace = workspace_of(key := new_key())
    for number in range(count):
        workspace.add(f"own-{number}", "analogies", LARGE, f"{number}.txt")
    return key


def test_a_full_workspace_refuses_the_new_item_by_name_and_drops_nothing():
    workspace = workspace_of(visitor_with(3))
    with pytest.raises(InputError, match=r"fourth\.txt was not saved.* 16 MB past the limit of 60 MB"):
        workspace.add("own-3", "analogies", LARGE, "fourth.txt")
    assert [item.name for item in workspace.items()] == ["0.txt", "1.txt", "2.txt"]
    workspace.remove("own-0")
    assert workspace.add("own-3", "analogies", LARGE).size == 19 * MB


def test_empty_items_are_bounded_too():
    workspace = workspace_of(new_key())
    for seed in range(200):
        workspace.add(f"animals:cbow:seed={seed}", "run", None)
    with pytest.raises(InputError, match="Last was not saved: a workspace holds 200 items"):
        workspace.add("animals:svd", "run", None, about={"label": "Last"})


def test_a_full_server_refuses_the_newcomer_and_erases_nobody(hosted):
    keys = [visitor_with(3) for _ in range(8)]
    newcomer = workspace_of(visitor_with(1))
    with pytest.raises(InputError, match=r"late\.txt was not saved. This server has no room"):
        newcomer.add("own-late", "analogies", LARGE, "late.txt")
    assert hosted.size <= 500 * MB and len(newcomer.items()) == 1
    assert [len(workspace_of(key).items()) for key in keys] == [3] * 8
    assert not any(hosted.has_expired(workspace_of(key).id) for key in keys)
    workspace_of(keys[0]).erase()
    assert newcomer.add("own-late", "analogies", LARGE).size == 19 * MB


def test_large_uploads_leave_room_for_notes_and_small_items(hosted):
    first = workspace_of(visitor_with(1))
    megabyte = files(MB)
    with pytest.raises(InputError, match="This server has no room"):
        for _ in range(500):
            workspace_of(new_key()).add("own-0", "analogies", megabyte)
    first.update("own-0", note="A long note. " * 1000)
    first.add("own-small", "analogies", files(50_000))
    assert len(first.items()) == 2 and 479 * MB < hosted.size <= 500 * MB


def test_a_refused_item_costs_nobody_else_their_workspace():
    keys = [visitor_with(3) for _ in range(8)]
    with pytest.raises(InputError, match="alone is larger than the limit"):
        workspace_of(new_key()).add("own-huge", "analogies", LARGE * 4)
    assert all(len(workspace_of(key).items()) == 3 for key in keys)


def test_an_idle_workspace_goes_after_three_hours_and_a_visit_starts_them_again(hosted, monkeypatch):
    away, back, now = visitor_with(1), visitor_with(1), time.monotonic()
    monkeypatch.setattr(time, "monotonic", lambda: now + 2.9 * 3600)
    assert workspace_of(back).items()
    monkeypatch.setattr(time, "monotonic", lambda: now + 3.1 * 3600)
    assert workspace_of(back).items() and hosted.size < 20 * MB
    assert not workspace_of(away).items() and hosted.has_expired(workspace_of(away).id)
    assert not hosted.has_expired(workspace_of(away).id)
    workspace_of(away).add("own-again", "analogies", files(5))
    assert len(workspace_of(away).items()) == 1


def test_a_visit_that_adds_nothing_holds_no_memory(hosted):
    workspace_of(new_key()).choose(corpus="animals")
    assert not hosted._open and not hosted._held


def test_nothing_reaches_the_disk(tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDCORE_CACHE", str(tmp_path / "cache"))
    fill(workspace := workspace_of(new_key()))
    assert len(opened(workspace_of(new_key()), exported(workspace)).added) == len(workspace.items())
    assert not list(tmp_path.iterdir())
