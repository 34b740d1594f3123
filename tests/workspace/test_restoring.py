"""Removing can be undone, on disk and in memory."""

import pytest

from embedcore.errors import InputError
from embedcore.text.word_lists import WordList
from embedcore.workspace import fingerprints, on_disk
from embedcore.workspace.item import KINDS
from embedcore.workspace.lookup import new_key, workspace_of
from tests.workspace.samples import exported, files, fill, opened, outline, river


@pytest.fixture(params=["local", "hosted"])
def visit(request, reopen):
    """Gives one visitor's workspace, as a reload finds it; on disk, as a new process does."""
    if request.param == "local":
        return reopen
    request.getfixturevalue("hosted")
    key = new_key()
    return lambda: workspace_of(key)


def undo(workspace):
    workspace.restore(workspace.removals()[-1].stamp)


def test_every_kind_comes_back_as_it_was(visit):
    fill(workspace := visit())
    fingerprints.add(workspace, "dictionary", files(9), "en-zh.txt")
    listed = fingerprints.add(workspace, "word_list", WordList(("a",)), "Letters")
    fingerprints.revise(workspace, listed.id, lambda held: held.changed(["b"], ["c"]))
    before, choices = outline(workspace), workspace.choices
    assert {item.kind for item in workspace.items()} == set(KINDS)
    for identities in [*([identity] for identity in before), list(before)]:
        visit().remove(*identities)
        assert outline(visit()).keys() == before.keys() - set(identities)
        undo(visit())
        assert (outline(visit()), visit().choices, visit().removals()) == (before, choices, [])


def test_a_run_brings_back_the_corpus_that_was_removed_after_it(visit):
    corpus = fill(visit())
    visit().remove(f"{corpus}:count")
    visit().remove(corpus, "animals:svd")
    visit().restore(visit().removals()[0].stamp)
    assert {corpus, f"{corpus}:count"} <= outline(visit()).keys()
    assert [item.id for item in visit().removals()[0].items] == ["animals:svd"]


def test_restoring_replaces_nothing_that_was_added_meanwhile(visit):
    corpus, seeds = fill(visit()), WordList(("a",))
    listed = fingerprints.add(visit(), "word_list", seeds, "Letters").id
    fingerprints.revise(visit(), listed, lambda held: held.changed(["b"]))
    before = outline(visit())
    visit().remove(*before)
    assert fingerprints.add(visit(), "word_list", seeds, "Letters").id == listed
    fingerprints.add(visit(), "corpus", river(), "Again")
    visit().add(run := f"{corpus}:count", "run", None, "Named since")
    undo(visit())
    workspace, after = visit(), outline(visit())
    assert [workspace.load(item).words for item in workspace.items("word_list")] == [("a", "b"), ("a",)]
    assert after[corpus]["name"] == "Again" and after[run] == before[run] | {"name": "Named since"}
    assert len(after) == len(before) + 1 and not workspace.removals()


def test_removed_items_give_way_only_to_what_then_fits_the_oldest_first(visit, limit):
    visit()
    limit(visitor_bytes=40_000)
    for name in "abc":
        visit().add(f"own-{name}", "analogies", files(10_000), name)
    visit().remove("own-a")
    visit().remove("own-b")
    with pytest.raises(InputError, match="past the limit"):
        visit().add("own-d", "analogies", files(30_000))
    assert len(visit().removals()) == 2
    visit().add("own-d", "analogies", files(10_000))
    undo(visit())
    assert list(outline(visit())) == ["own-b", "own-c", "own-d"] and not visit().removals()


def test_a_restore_past_the_limit_changes_nothing(visit, limit):
    visit()
    limit(workspace_items=1)
    visit().add("own-a", "analogies", files(1), "a.txt")
    visit().remove("own-a")
    visit().add("own-b", "analogies", files(1))
    with pytest.raises(InputError, match=r"a\.txt was not saved"):
        undo(visit())
    assert list(outline(visit())) == ["own-b"] and len(visit().removals()) == 1


def test_removed_items_count_on_a_shared_server_and_only_their_owner_displaces_them(hosted, limit):
    limit(workspaces_bytes=30_000)
    first, second = workspace_of(new_key()), workspace_of(new_key())
    first.add("own-a", "analogies", files(20_000))
    first.remove("own-a")
    with pytest.raises(InputError, match="no room"):
        second.add("own-b", "analogies", files(20_000))
    assert first.removals()
    first.add("own-b", "analogies", files(20_000))
    assert not first.removals() and hosted.size == first.size


def test_removed_items_are_in_no_project_and_the_command_still_finds_their_folder(reopen):
    fill(workspace := reopen())
    workspace.remove(*outline(workspace))
    assert not opened(reopen("other"), exported(workspace)).added
    (found,) = on_disk.stored_workspaces()
    found.erase()
    assert not workspace.folder.exists()
