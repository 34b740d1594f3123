"""Vectors that are memory-mapped, and searched through a quantised index."""

import dataclasses
import os
import subprocess
import sys

import numpy as np
import pytest

import embedcore as ec
from embedcore.resources import limits
from embedcore.resources.spool import is_mapped
from embedcore.vectors import quantised_index, vectors


def vectors_of(matrix):
    return ec.Vectors([f"w{i}" for i in range(len(matrix))], matrix)


def awkward(dim, dtype=np.float32):
    """Tight clusters, lengths far apart, copies, zero rows and rows along one axis."""
    rng = np.random.default_rng(dim)
    matrix = rng.normal(size=(8, dim))[rng.integers(8, size=1501)] + 0.2 * rng.normal(size=(1501, dim))
    matrix *= 10.0 ** rng.integers(-4, 5, size=(1501, 1))
    matrix[900:904], matrix[[3, 700]], matrix[10:14] = matrix[5], 0, np.eye(dim)[[0, 0, 1, -1]]
    matrix[14], matrix[15] = -matrix[10], 1
    return matrix.astype(dtype)


@pytest.fixture
def everything_is_large(monkeypatch):
    monkeypatch.setattr(vectors, "INDEXED_CELLS", 0)
    monkeypatch.setattr(vectors, "INDEXED_BATCH_CELLS", 0)
    monkeypatch.setattr(quantised_index, "THREAD_WORK", 1)
    monkeypatch.setattr(quantised_index, "cpu_count", lambda: 3)
    local = dataclasses.replace(limits.PROFILES["local"], mapped_bytes=1000)
    monkeypatch.setitem(limits.PROFILES, "local", local)


@pytest.mark.parametrize(("dim", "dtype"), [(2, "f"), (7, "f"), (100, "f"), (301, "f"), (50, "d")])
def test_the_index_finds_the_highest_cosines(everything_is_large, dim, dtype):
    found = vectors_of(awkward(dim, dtype))
    unit = found.unit_rows(range(len(found))).astype(np.float64)
    answers = found.batch_neighbours(found.words[:60], k=12)
    assert "_quantised" in vars(found)
    for row, answer in enumerate(answers):
        cosines = unit @ unit[row]
        cosines[[row, 3, 700]] = -2
        expected = [] if row == 3 else np.sort(cosines)[::-1][:12]
        np.testing.assert_allclose([cosine for _, cosine in answer], expected, atol=2e-6)
        np.testing.assert_allclose([cosines[found.index[word]] for word, _ in answer], expected, atol=2e-6)
        assert answer == found.neighbours(f"w{row}", 12)


def test_the_index_changes_no_answer(everything_is_large, monkeypatch):
    def answers():
        found, few = vectors_of(awkward(100)), vectors_of(np.eye(4)[[0, 0, 1, 2]])
        asked = [
            found.neighbours("w901", 3),
            found.neighbours(["w20", "w21"], minus=["w22"]),
            found.neighbours(np.zeros(100)),
            found.analogy("w30", "w31", "w32"),
            *few.batch_neighbours(few.words, 2),
        ]
        return [[word for word, _ in answer] for answer in asked]

    indexed = answers()
    assert indexed[0] == ["w5", "w900", "w902"]
    monkeypatch.setattr(vectors, "MAX_INDEXED_K", 0)
    assert indexed == answers()


def test_the_kernel_is_right_on_a_processor_without_avx2(tmp_path):
    script = """
import numpy as np
from embedcore.vectors.quantised_index import QuantisedIndex
rows = np.random.default_rng(0).normal(size=(500, 33)).astype("f")
rows /= np.linalg.norm(rows, axis=1, keepdims=True)
found = QuantisedIndex(rows, np.ones(500, "f")).search(rows[:20], 5)[0]
print((found == np.argsort(-rows[:20] @ rows.T)[:, :5]).all())
"""
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert done.stdout == "True\n", done.stderr


def test_a_batch_takes_what_neighbours_takes(animals):
    found = ec.train(animals, "ppmi")
    assert found.batch_neighbours(iter(["Cat", "dog"]), 3) == [found.neighbours(w, 3) for w in ("cat", "dog")]
    assert found.batch_neighbours([]) == []
    for words, k, cause in (("cat", 3, "words"), (["qq"], 3, "'qq' is not"), (["cat"], 0, "at least 1")):
        with pytest.raises(ec.InputError, match=cause):
            found.batch_neighbours(words, k)


@pytest.mark.parametrize("name", ["v.safetensors", "v.safetensors.gz", "v.vec", "v.bin", "v.csv", "v.tsv"])
def test_a_large_file_is_mapped_and_outlives_its_file(everything_is_large, tmp_path, name):
    saved = vectors_of(awkward(7))
    saved.save(path := tmp_path / name)
    loaded = ec.load_vectors(path)
    path.write_bytes(b"")
    assert is_mapped(loaded.matrix) and loaded.digest == saved.digest
    assert loaded.neighbours("w1") == saved.neighbours("w1")


def test_a_mapped_run_is_whole_and_damage_is_found(everything_is_large, animals, tmp_path):
    for method in ("glove", "ppmi"):
        run = ec.train(animals, method)
        run.save(path := tmp_path / "run.safetensors")
        loaded = ec.load_vectors(path)
        assert loaded.digest == run.digest and (loaded.origin.counts == run.origin.counts).all()
    content = path.read_bytes()
    for damaged in (content[:-9], content[:-1] + b"?"):
        path.write_bytes(damaged)
        with pytest.raises(ec.InputError, match="damaged"):
            ec.load_vectors(path)


def test_a_repeated_word_leaves_the_matrix_mapped(everything_is_large, tmp_path):
    (path := tmp_path / "v.txt").write_text("".join(f"w{i - (i == 4)} {i}.5 1\n" for i in range(300)))
    with pytest.warns(UserWarning, match="duplicate"):
        loaded = ec.load_vectors(path)
    assert is_mapped(loaded.matrix)
    assert loaded.matrix[:, 0].tolist() == [i + 0.5 for i in range(300) if i != 4]


def test_a_hosted_server_keeps_vectors_off_its_disk(everything_is_large, monkeypatch, tmp_path):
    monkeypatch.setenv("EMBEDCORE_PROFILE", "hosted")
    vectors_of(awkward(7)).save(path := tmp_path / "v.bin")
    assert not is_mapped(ec.load_vectors(path).matrix)


def test_a_word_beyond_the_limit_is_not_called_absent(tmp_path):
    vectors_of(awkward(7)).save(path := tmp_path / "v.bin")
    with pytest.raises(ec.InputError, match=r"^'w1200' is beyond the limit.* first 1,000 words"):
        ec.load_vectors(path, limit=1000).neighbours("w1200")
