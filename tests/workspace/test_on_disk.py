"""Whatever befalls a write, what was stored before is still there."""

import json
import subprocess
import sys
import textwrap

import pytest

from embedcore.errors import InputError
from embedcore.workspace import fingerprints
from embedcore.workspace.in_memory import MemoryWorkspace
from tests.workspace.samples import files, fill, outline, river, trained

CHILD = """
import os, pathlib, sys
from embedcore.errors import InputError
from embedcore.io import Upload
from embedcore.workspace.on_disk import DiskWorkspace
workspace = DiskWorkspace(pathlib.Path(sys.argv[1]))
"""


def child(workspace, code, *arguments):
    command = [sys.executable, "-c", CHILD + textwrap.dedent(code), workspace.folder, *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def names(workspace):
    return sorted(path.name for path in workspace.folder.iterdir())


def file_of(workspace, kind, suffix):
    return workspace.folder / (workspace.items(kind)[0].stem + suffix)


@pytest.fixture
def full(reopen):
    fill(workspace := reopen())
    return workspace


def test_every_kind_comes_back_as_it_was_added(full, reopen):
    again = reopen()
    assert outline(again) == outline(full) and again.choices == full.choices
    assert again.load(again.items("corpus")[0]) is not river()


@pytest.mark.parametrize("stage", [1, 2], ids=["content", "record"])
def test_a_kill_in_mid_write_loses_nothing(full, reopen, stage):
    code = """
        written = []
        def halt(descriptor):
            written.append(descriptor)
            if len(written) == int(sys.argv[2]):
                os.ftruncate(descriptor, 50)
                print("half written", flush=True)
                input()
        os.fsync = halt
        workspace.add("own-late", "analogies", [Upload("late.txt", bytes(9000))])
    """
    before, held = outline(full), names(full)
    with child(full, code, stage) as process:
        assert process.stdout.readline() == "half written\n"
        process.kill()
    assert len(names(full)) == len(held) + stage
    again = reopen()
    assert outline(again) == before
    again.add("animals:count", "run", None)  # the lock is free, and the remains go
    assert len(names(again)) == len(held) + 1


@pytest.mark.skipif(sys.platform == "win32", reason="it has no limit on a file's size")
def test_a_write_that_the_system_refuses_names_the_item_and_loses_nothing(full, reopen):
    code = """
        import resource
        def refusal(most, action):
            resource.setrlimit(resource.RLIMIT_FSIZE, (most, resource.RLIM_INFINITY))
            try:
                action()
            except InputError as error:
                print(error)
        def add(size):
            workspace.add("own-big", "analogies", [Upload("a", bytes(size))], "big.txt")
        refusal(5000, lambda: add(9000))
        refusal(150, lambda: add(1))  # the content fits, and its record does not
        refusal(0, lambda: workspace.update(workspace.items()[0].id, "Renamed"))
        refusal(0, lambda: workspace.remove("animals:svd"))
    """
    before, held = outline(full), names(full)
    with child(full, code) as process:
        said = process.communicate()[0].splitlines()
    assert [line.startswith("big.txt was not saved.") for line in said] == [True, True, False]
    assert all("File too large" in line for line in said)
    del before["animals:svd"]
    assert outline(reopen()) == before and len(names(full)) == len(held)
    assert [item.id for item in reopen().removals()[0].items] == ["animals:svd"]


def test_two_processes_overwrite_nothing_of_each_other(reopen):
    code = """
        me = sys.argv[2]
        print(flush=True)
        input()
        for turn in range(25):
            workspace.add(f"own-{me}{turn}", "analogies", [Upload(me, b"x")])
            workspace.add(f"own-both{turn}", "analogies", [Upload(me, me.encode() * 5000)], me)
            workspace.update("own-both0", **{f"{me}{turn}": turn})
    """
    with child(reopen(), code, "p") as first, child(reopen(), code, "q") as second:
        for process in (first, second):
            process.stdout.readline()
        for process in (first, second):
            print(file=process.stdin, flush=True)
        assert first.wait() == second.wait() == 0
    workspace = reopen()
    assert len(outline(workspace)) == 75 and len(workspace.get("own-both0").about) == 50
    assert all(workspace.load(item)[0].name == item.name for item in workspace.items() if item.name)


def test_what_another_process_changes_is_taken_up(full, reopen):
    other, corpus = reopen(), full.choices["corpus"]
    other.update(corpus, "Weir")
    other.remove("animals:svd")
    other.choose(vectors=f"{corpus}:count")
    full.update(corpus, words=3)
    assert (full.get(corpus).name, full.get("animals:svd")) == ("Weir", None)
    assert full.choices == {"corpus": corpus, "vectors": f"{corpus}:count"}


def changed(**fields):
    return lambda data: json.dumps(json.loads(data) | fields).encode()


@pytest.mark.parametrize(
    ("damage", "name"),
    [
        (lambda data: data[: len(data) // 2], "河 river.csv"),
        (lambda data: bytes(len(data)), ".item"),
        (lambda data: b"[" * 100_000, ".item"),
        (lambda data: b"[]", ".item"),
        (changed(added=float("nan")), "河 river.csv"),
        (changed(size="large"), "河 river.csv"),
        (changed(id="own-another"), "河 river.csv"),
        (changed(name="half \ud800"), "half ?"),
    ],
)
def test_a_damaged_record_is_named_and_adding_again_mends_it(full, reopen, damage, name):
    path = file_of(full, "corpus", ".item")
    path.write_bytes(damage(path.read_bytes()))
    again = reopen()
    (item,) = (item for item in again.items() if not again.is_whole(item))
    assert item.name.endswith(name) and len(again.items()) == len(full.items())
    with pytest.raises(InputError, match="is damaged"):
        again.load(item)
    assert fingerprints.add(again, "corpus", river(), "river").id == full.choices["corpus"]
    assert len(outline(again)) == len(full.items())


def test_a_newer_releases_record_is_never_overwritten_and_can_be_removed(full, reopen):
    path = file_of(full, "corpus", ".item")
    path.write_bytes(newer := changed(format=2)(path.read_bytes()))
    again = reopen()
    (item,) = again.items("damaged")
    again.update(item.id, "Renamed")
    with pytest.raises(InputError, match="newer version"):
        fingerprints.add(again, "corpus", river(), "river")
    assert item.about["newer"] == "2" and path.read_bytes() == newer
    again.remove(item.id)
    again.restore(again.removals()[0].stamp)
    assert path.read_bytes() == newer and again.items("damaged") == [item]
    again.remove(item.id)
    again.delete_removed()
    assert not list(again.folder.glob(f"{path.stem}.*")) and len(outline(again)) == len(full.items()) - 1


@pytest.mark.parametrize("damage", ["cut", "flipped", "gone"])
def test_damaged_content_is_named_and_the_rest_opens(full, reopen, damage):
    path = file_of(full, "corpus", ".corpus")
    path.write_bytes(path.read_bytes()[:-1] + b"\xff" * (damage == "flipped"))
    if damage == "gone":
        path.unlink()
    again = reopen()
    corpus, *rest = again.items()
    assert again.is_whole(corpus) == (damage == "flipped")  # until it is read
    with pytest.raises(InputError, match=r"河 river\.csv is damaged"):
        again.load(corpus)
    assert not again.is_whole(corpus) and all(again.load(item) is not None for item in rest if item.size)
    fingerprints.add(full, "corpus", river(), "river")  # though `full` still has it loaded
    assert outline(reopen()) == outline(full)


def test_an_item_past_the_upload_limit_still_loads(full, reopen, limit):
    limit(upload_bytes=10)
    again = reopen()
    assert again.load(again.items("run")[0]).digest == trained(dim=2).digest


def test_all_workspaces_on_a_machine_share_a_limit(reopen, limit):
    limit(workspaces_bytes=30_000)
    reopen("first").add("own-a", "analogies", files(20_000))
    with pytest.raises(InputError, match=r"b\.txt was not saved.*limit of 30 kB"):
        reopen("second").add("own-b", "analogies", files(20_000), "b.txt")
    assert not reopen("second").folder.exists() and len(outline(reopen("first"))) == 1


@pytest.mark.parametrize("place", ["disk", "memory"])
def test_what_is_noted_of_an_item_counts_towards_the_limit(reopen, limit, place):
    limit(visitor_bytes=10_000)
    workspace = reopen() if place == "disk" else MemoryWorkspace()
    workspace.add("own-a", "analogies", files(10), "a.txt")
    with pytest.raises(InputError, match="limit of 10 kB"):
        workspace.update("own-a", note="x" * 10_000)
    assert workspace.get("own-a").about == {}


def test_a_workspace_that_is_emptied_leaves_no_folder(full):
    for item in full.items():
        full.remove(item.id)
    full.delete_removed()
    assert not full.folder.exists()
