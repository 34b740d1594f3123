import io
import sys

import pytest

from embedcore.cli import main
from tests.workspace.samples import files, fill, outline


@pytest.fixture
def run(capsys, tmp_path, monkeypatch, reopen):
    monkeypatch.chdir(tmp_path)
    fill(reopen("ab" * 16))
    reopen("ac" * 16).add("own-a", "analogies", files(5), "odd\x1b[2J.txt")

    def said(*arguments, status=0):
        assert main(["workspaces", *map(str, arguments)]) == status
        return "".join(capsys.readouterr())

    return said


def test_the_list_shows_each_workspace_by_its_names_the_latest_first(run, data):
    listed = run()
    assert listed == run("list") and listed.index("acacacac") < listed.index("abababab")
    for part in ("11 items", "Corpus: 河 river.csv", "Counts · river; Narrow", "odd [2J.txt", str(data)):
        assert part in listed
    assert len(run("list", "ab").splitlines()) == 11


def test_an_export_opens_in_another_workspace(run, reopen):
    assert "Wrote 11 items" in run("export", "ab", "--out", "work.zip")
    assert "11 items were added" in run("open", "work.zip", "d" * 32)
    assert outline(reopen("d" * 32)) == outline(reopen("ab" * 16))


def test_a_damaged_item_is_named(run, reopen):
    next(reopen("ab" * 16).folder.glob("*.corpus")).write_bytes(b"")
    assert "Damaged" in run("list", "ab").splitlines()[0]
    assert "河 river.csv is damaged, and was left out" in run("export", "ab", "--out", "work.zip")


def test_deleting_asks_first(run, reopen, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("n\n"))
    assert "Nothing was deleted" in run("delete", "ab") and reopen("ab" * 16).items()
    assert "Deleted 11 items" in run("delete", "ab", "--yes")
    assert not reopen("ab" * 16).folder.exists() and reopen("ac" * 16).items()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["delete", "a", "--yes"], "The ids of 2 workspaces start with"),
        (["delete", "", "--yes"], "No workspace"),
        (["delete", "..", "--yes"], "No workspace"),
        (["export", "ab", "--out", "absent/work.zip"], "does not exist"),
        (["export", "ab", "--out", f"data/workspaces/{'ab' * 16}/work.zip"], "inside the workspaces' folder"),
        (["open", "absent.zip", "ab"], "Cannot read absent.zip"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(run, arguments, cause):
    before = run()
    assert cause in run(*arguments, status=2) and run() == before
