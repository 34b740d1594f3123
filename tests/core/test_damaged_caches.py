"""Whichever bit of a cache file flips, the entry is found damaged, or gives what was stored."""

import shutil

import numpy as np
import pytest

import embedcore as ec
from embedcore.datasets import catalogue
from embedcore.maps.projection import Layout
from embedcore.maps.worker import MapWorker
from embedcore.resources import storage
from embedcore.resources.code_cache import CheckedCacheFile
from embedcore.text.preparation import DEFAULT_PREPARATION
from embedui.jobs import disk_cache
from tests.workspace.samples import plain


def flips(path):
    """Leaves the file with one bit flipped, a different one at each step."""
    sound = path.read_bytes()
    for place in range(len(sound)):
        path.write_bytes(sound[:place] + bytes([sound[place] ^ 1 << place % 8]) + sound[place + 1 :])
        yield place


def test_machine_code_is_loaded_only_whole_and_for_its_own_source(tmp_path):
    cache = CheckedCacheFile(str(tmp_path), "kernel", source_stamp=1)
    cache.save("float32", b"machine code")
    assert (cache.load("float32"), cache.load("float64")) == (b"machine code", None)
    assert CheckedCacheFile(str(tmp_path), "kernel", source_stamp=2).load("float32") is None
    (path,) = tmp_path.iterdir()
    assert {cache.load("float32") for _ in flips(path)} == {None}
    CheckedCacheFile(str(tmp_path / "absent"), "kernel", 1).save("float32", b"is done without")


def test_umaps_damaged_code_is_compiled_again_and_its_sound_code_is_not(tmp_path, monkeypatch):
    if (shared := storage.cache_folder() / "umap").exists():  # which other tests are using
        shutil.copytree(shared, tmp_path / "umap", ignore=shutil.ignore_patterns(".*"))
    monkeypatch.setenv("EMBEDCORE_CACHE", str(tmp_path))
    rows, worker = np.random.default_rng(0).normal(size=(60, 8)), MapWorker()
    try:
        first = worker.embed(rows, Layout())
        worker.stop()
        stored = {path: bytearray(path.read_bytes()) for path in tmp_path.rglob("*.code")}
        damaged = {path: stored.pop(path) for path in list(stored) if "smooth_knn" in path.name}
        for path, content in damaged.items():
            content[len(content) // 9] ^= 1
            path.write_bytes(content)
        times = [path.stat().st_mtime_ns for path in stored]
        np.testing.assert_array_equal(worker.embed(rows, Layout()), first)
    finally:
        worker.stop()
    assert any(path.read_bytes() != content for path, content in damaged.items())
    assert [path.stat().st_mtime_ns for path in stored] == times


def corpus_arrays(corpus):
    arrays = [corpus.tokens, corpus.offsets, corpus.vocabulary.counts, corpus.originals.passages]
    return [corpus.vocabulary.words, *((array.dtype, array.tolist()) for array in arrays)]


ENTRIES = {
    "a.corpus": (
        lambda path: catalogue._write_arrays(ec.load_corpus("banking"), path),
        lambda path: corpus_arrays(catalogue._read_arrays("banking", DEFAULT_PREPARATION, path)),
    ),
    "a.safetensors": (
        lambda path: ec.train(ec.load_corpus("banking"), "svd", dim=2).save(path),
        lambda path: plain(ec.load_vectors(path)),
    ),
    "a.json": (lambda path: disk_cache._write({"score": 0.25}, path), disk_cache._read),
}


@pytest.mark.parametrize("name", ENTRIES)
def test_a_damaged_result_is_never_used(monkeypatch, tmp_path, name):
    monkeypatch.setenv("EMBEDCORE_CACHE", str(tmp_path))
    save, load = ENTRIES[name]
    storage.write_cached(name, save)
    assert (sound := storage.read_cached(name, load))
    path = tmp_path / "results" / name
    assert [place for place in flips(path) if storage.read_cached(name, load) not in (None, sound)] == []
