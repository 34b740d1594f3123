"""Saving beside and over what is already on the disk."""

import gzip
import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from embedcore import InputError, Vectors, load_vectors
from embedcore.resources import storage

BIRDS = Vectors(["owl", "hawk"], [[0.5, 1.5], [2.5, 0.25]])
BEASTS = Vectors(["otter", "vole"], [[1.5, 0.5], [0.75, 3.5]])
# It signals itself while both files of a pair are unfinished.
INTERRUPTED = """
import signal, sys
from embedcore import Vectors
from embedcore.vectors.formats import projector

def labels(words, *_):
    signal.raise_signal(signal.SIGTERM)
    return words

projector.writable_words = labels
{handler}
Vectors(["a"], [[0.5]]).save(sys.argv[1])
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda: {path.name: path.read_bytes() for path in tmp_path.iterdir()}


@pytest.mark.parametrize("names", [("p.tsv", "p.tsv.gz"), ("p.tsv.gz", "p.tsv")])
def test_a_tensor_and_a_compressed_one_each_keep_their_labels(folder, names):
    BIRDS.save(names[0])
    BEASTS.save(names[1])
    assert [load_vectors(name).words for name in names] == [BIRDS.words, BEASTS.words]


def test_a_compressed_tensor_with_plain_labels_loads_and_keeps_them(folder):
    BIRDS.save("p.tsv")
    Path("p.tsv.gz").write_bytes(gzip.compress(Path("p.tsv").read_bytes()))
    Path("p.tsv").unlink()
    with pytest.raises(InputError, match=r"holds the labels of p\.tsv\.gz"):
        BEASTS.save("p.tsv")
    BIRDS.save("p.tsv")
    assert load_vectors("p.tsv.gz").words == BIRDS.words


def test_a_tensor_that_was_unpacked_alone_finds_its_labels(folder):
    BIRDS.save("p.tsv.gz")
    Path("p.tsv").write_bytes(gzip.decompress(Path("p.tsv.gz").read_bytes()))
    Path("p.tsv.gz").unlink()
    assert load_vectors("p.tsv").words == BIRDS.words


@pytest.mark.parametrize("name", ["p.tsv", "p_metadata.tsv"])
def test_a_read_only_file_is_kept_even_from_root(folder, name):
    BIRDS.save("p.tsv")
    Path(name).chmod(0o444)
    before = folder()
    with pytest.raises(InputError, match=f"{name}: it is read-only"):
        BEASTS.save("p.tsv")
    assert folder() == before


def test_a_file_that_only_others_may_write_is_kept(folder, monkeypatch):
    BIRDS.save("a.vec")
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).is_dir())
    with pytest.raises(InputError, match="read-only"):
        BEASTS.save("a.vec")


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_file_keeps_its_mode_and_is_private_until_it_is_whole(folder, mode):
    (path := Path("a.vec")).touch()
    path.chmod(mode)
    with storage.atomic_write(path) as temporary:
        temporary.write_text("new")
        assert stat.S_IMODE(temporary.stat().st_mode) == 0o600
    assert (stat.S_IMODE(path.stat().st_mode), folder()) == (mode, {"a.vec": b"new"})


def test_a_new_file_has_the_usual_mode(folder):
    Path("usual").touch()
    BIRDS.save("a.vec")
    assert Path("a.vec").stat().st_mode == Path("usual").stat().st_mode


def test_a_link_is_written_through_whether_or_not_its_file_exists(folder):
    Path("store").mkdir()
    Path("a.vec").symlink_to("store/latest")
    for vectors in (BIRDS, BEASTS):
        vectors.save("a.vec")
        assert Path("a.vec").is_symlink() and load_vectors("store/latest").words == vectors.words


@pytest.mark.parametrize(
    ("target", "cause"), [("pipe", "a pipe"), ("a.vec", "symbolic links"), ("no/b", "does not exist")]
)
def test_a_link_to_what_cannot_be_a_file_is_refused(folder, target, cause):
    os.mkfifo("pipe")
    Path("a.vec").symlink_to(target)
    with pytest.raises(InputError, match=cause):
        BIRDS.save("a.vec")
    assert Path("a.vec").is_symlink() and Path("pipe").is_fifo()


@pytest.mark.parametrize(
    ("handler", "status"),
    [("", -signal.SIGTERM), ("signal.signal(signal.SIGTERM, lambda *_: sys.exit(7))", 7)],
)
def test_sigterm_leaves_the_old_file_and_no_other(tmp_path, handler, status):
    (path := tmp_path / "p.tsv").write_text("old")
    script = [sys.executable, "-c", INTERRUPTED.format(handler=handler), path]
    assert subprocess.run(script, cwd=Path(__file__).parents[2], check=False).returncode == status
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_saving_leaves_the_handler_as_it_was_and_works_in_any_thread(folder):
    before = signal.getsignal(signal.SIGTERM)
    BIRDS.save("p.tsv")
    with ThreadPoolExecutor() as pool:
        pool.submit(BEASTS.save, "p.tsv").result()
    assert (signal.getsignal(signal.SIGTERM), load_vectors("p.tsv").words) == (before, BEASTS.words)
