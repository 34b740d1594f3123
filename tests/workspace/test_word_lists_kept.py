import pytest

from embedcore.errors import InputError
from embedcore.io import Upload
from embedcore.text.word_lists import WordList, read_word_list
from embedcore.workspace import fingerprints
from embedcore.workspace.in_memory import MemoryWorkspace
from embedcore.workspace.on_disk import DiskWorkspace
from embedcore.workspace.serialisation import decoded
from tests.workspace.samples import exported, opened, outline

SWIMMERS = WordList(("otter", "水獭", "sea lion", "1,000", "=sum"), ("mill",))


def accept(workspace, identity, *words):
    fingerprints.revise(workspace, identity, lambda held: held.changed(accept=words))


def words_of(workspace, identity):
    return workspace.load(workspace.get(identity)).words


def test_a_word_is_accepted_or_rejected_and_never_both():
    held = WordList(("a", "b"), ("c", "d"))
    assert held.changed(accept=["c", "a"], reject=["b"]) == WordList(("a", "c"), ("d", "b"))
    assert held.changed(forget=["a", "d"]) == WordList(("b",), ("c",))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (SWIMMERS.to_text(), SWIMMERS.words),
        (
            "苹果，香蕉、葡萄\r\n西瓜，苹果，我们的水果".encode("gbk"),
            ("苹果", "香蕉", "葡萄", "西瓜", "我们的水果"),
        ),
        (b"cat dog  owl\n", ("cat", "dog", "owl")),
        ("cafe\u0301\n\ntea".encode("utf-16"), ("café", "tea")),
    ],
)
def test_a_file_is_read(data, words):
    assert read_word_list(Upload("list.txt", data)).words == words


def test_a_file_without_words_is_refused_by_name():
    with pytest.raises(InputError, match=r"commas\.txt has no words"):
        read_word_list(Upload("commas.txt", b", ,\n"))


@pytest.mark.parametrize("words", ['"cat"', "[1]", '[["a"]]', '["\\ud800"]'])
def test_content_of_another_shape_is_damage(words):
    with pytest.raises(InputError, match="Mine is damaged"):
        decoded("word_list", f'{{"words": {words}, "rejected": []}}'.encode(), "Mine")


def test_two_processes_changes_both_last_and_removal_leaves_nothing(reopen):
    first, second = reopen(), reopen()
    identity = fingerprints.add(first, "word_list", WordList(("a",)), "Letters").id
    for workspace, word in zip([first, second, first], "bcd", strict=True):
        accept(workspace, identity, word)
    assert words_of(reopen(), identity) == tuple("abcd") and reopen().get(identity).about["words"] == 4
    first.remove(identity)
    first.delete_removed()
    assert not first.folder.exists()


def test_a_change_that_cannot_be_stored_leaves_the_list_as_it_was(reopen, monkeypatch, limit):
    def full(*_):
        raise InputError("The disk is full.")

    workspace = reopen()
    identity = fingerprints.add(workspace, "word_list", SWIMMERS, "Swimmers").id
    with monkeypatch.context() as patch, pytest.raises(InputError, match="Swimmers was not saved"):
        patch.setattr(DiskWorkspace, "_record", full)
        accept(workspace, identity, "seal")
    limit(visitor_bytes=5000)
    with pytest.raises(InputError, match="larger than the limit"):
        accept(workspace, identity, *map(str, range(2000)))
    assert words_of(reopen(), identity) == SWIMMERS.words


def test_a_project_carries_a_list_and_an_older_copy_replaces_nothing(reopen):
    workspace, other = reopen(), MemoryWorkspace()
    identity = fingerprints.add(workspace, "word_list", SWIMMERS, "游泳的").id
    accept(workspace, identity, "seal")
    project = exported(workspace)
    opened(other, project)
    assert outline(other) == outline(workspace) and not opened(workspace, project).added
    accept(workspace, identity, "eel")
    (older,) = opened(workspace, project).added
    assert [words_of(reopen(), name)[-1] for name in (identity, older)] == ["eel", "seal"]
