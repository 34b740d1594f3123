"""Vectors in archives, and NumPy's matrices with their words."""

import contextlib
import gzip
import io
import json
import tarfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from embedcore import InputError, Vectors, load_vectors
from embedcore.io import Upload
from embedcore.vectors.formats.saving import export
from embedcore.vectors.origin import Origin

pytestmark = pytest.mark.filterwarnings("error")
WORDS = ["otter", "möwe", "1987"]
MATRIX = np.float32([[0.5, -0.25], [-0.75, 1.5], [0.625, 0.875]])
VECTORS = Vectors(WORDS, MATRIX)
TEXT, BINARY, CSV = (export(VECTORS, suffix)[suffix] for suffix in (".vec", ".bin", ".csv"))
TENSOR = export(VECTORS, ".tsv")[".tsv"]
LIST = "\r\n".join(WORDS)
NOTES = {"README": "Trained in 2020 on 3 4", "meta.json": "{}", "docs/LICENSE.txt": "Free"}


def saved(save, *arrays, **named):
    save(stream := io.BytesIO(), *arrays, **named)
    return stream.getvalue()


NPY = saved(np.save, MATRIX)
NPZ = saved(np.savez, words=WORDS, vectors=MATRIX)


def load(data, labels=LIST, labels_name="words.txt", limit=None):
    labels = labels and Upload(labels_name, labels.encode() if isinstance(labels, str) else labels)
    return load_vectors(Upload("a.dat", data), labels, limit)


def assert_whole(vectors, count=3):
    assert vectors.words == WORDS[:count]
    np.testing.assert_array_equal(vectors.matrix, MATRIX[:count])


@pytest.mark.parametrize(
    "members",
    [
        {"model.bin": BINARY},
        {"a/model.txt.gz": gzip.compress(TEXT)},
        {"vecs.tsv": TENSOR, "meta.tsv": LIST},
        {"1.tsv": TENSOR, "2.tsv": LIST, "projector_config.pbtxt": "embeddings {}"},
        {"a.npy": NPY, "a.vocab": LIST},
        {"a.npy": NPY, "vocab.json": json.dumps(WORDS)},
        {"a.npz": NPZ},
    ],
    ids=lambda members: "+".join(members),
)
def test_vectors_beside_notes(members, zipped):
    assert_whole(load_vectors(zipped(members | NOTES)))
    assert_whole(load_vectors(zipped(members | NOTES), limit=2), 2)


def test_a_tar_archive(tmp_path):
    for name, data in {"README.md": b"About", "a.vec": TEXT}.items():
        (tmp_path / name).write_bytes(data)
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w:gz") as tar:
        tar.add(tmp_path, "model")
    assert_whole(load(stream.getvalue(), None))


@pytest.mark.parametrize(
    ("members", "taken"),
    [
        ({"model.bin": BINARY, "model.txt": TEXT}, "model.bin"),
        ({"wiki.bin": b"\xba\x16\x4f\x2f\0", "wiki.vec": TEXT}, "wiki.vec"),
        ({"a.csv": CSV, "about.txt": "Some words on it.", "vocab.txt": "otter 9\nmöwe 7\n"}, "a.csv"),
        ({"a.vec": TEXT, "ngrams.npy": NPY}, "a.vec"),
        ({"w.npy": NPY, "ids.npy": saved(np.save, [1, 2, 3]), "words.txt": LIST}, "w.npy"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_choice_among_files_is_pointed_out(members, taken, zipped):
    with pytest.warns(UserWarning, match=f"read from {taken}, and not from"):
        assert_whole(load_vectors(zipped(members)))


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"g.50d.txt": TEXT, "g.100d.txt": TEXT}, "2 files of vectors, including g.100d.txt, g.50d.txt"),
        ({"a.txt": "Otters swim.", "b.txt": "Herons wait."}, "No word vectors"),
        ({"a.npy": NPY, "b.txt": LIST, "c.txt": LIST}, "could hold the words: b.txt, c.txt"),
        ({"a.tsv": TENSOR}, "no words"),
    ],
)
def test_refused_archives(members, cause, zipped):
    with pytest.raises(InputError, match=cause):
        load_vectors(zipped(members | NOTES))


@pytest.mark.parametrize("words", [WORDS, ["1.5", "2.5", "3.5"]])
@pytest.mark.parametrize("columns", [{}, {"count": ["9", "8", "7"], "year": ["1", "2", "3"]}])
def test_the_apps_projector_zip(words, columns):
    from embedui.queries.files import _vector_bytes

    vectors = load(_vector_bytes(Vectors(words, MATRIX, Origin(metadata=columns)), ".tsv"), None)
    assert (vectors.words, vectors.origin.metadata) == (words, columns)
    np.testing.assert_array_equal(vectors.matrix, MATRIX)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("kind", ["<f2", ">f4", "<f8"])
def test_matrices(kind, order):
    data = saved(np.save, MATRIX.astype(kind, order=order))
    assert_whole(load(data))
    assert_whole(load(gzip.compress(data), limit=2), 2)


def test_a_matrix_of_several_blocks():
    matrix = np.arange(300 * 2100).reshape(300, 2100)
    vectors = load(saved(np.save, matrix), "\n".join(map(str, range(300))))
    assert vectors.words == list(map(str, range(300)))
    np.testing.assert_array_equal(vectors.matrix, matrix)


@pytest.mark.parametrize(
    ("labels", "name"),
    [
        (LIST.encode("utf-16"), "a.txt"),
        ("otter \nmöwe \n1987 \n\n", "a.txt"),
        (",word\n0,otter\n1,möwe\n2,1987\n", "a.csv"),
        (json.dumps({"1987": 2, "otter": 0, "möwe": 1}, indent=1), "a.json"),
        (saved(np.save, np.array(WORDS, ">U9")), "a.npy"),
        (saved(np.save, [word.encode() for word in WORDS]), "a.npy"),
    ],
)
def test_the_words_of_a_matrix(labels, name):
    assert_whole(load(NPY, labels, name))


def test_a_vocabulary_with_counts():
    with pytest.warns(UserWarning, match="'otter 9', was taken for its count"):
        assert_whole(load(NPY, "otter 9\nmöwe 8\n1987 8\n"))
    assert load(NPY, "gate 1\ngate 2\ngate 3\n").words == ["gate 1", "gate 2", "gate 3"]


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz(save):
    assert_whole(load(saved(save, MATRIX, WORDS), None))
    assert_whole(load(saved(save, MATRIX)))


class Trap:
    def __reduce__(self):
        return pytest.fail, ("it was unpickled",)


@pytest.mark.parametrize(
    ("data", "labels", "cause"),
    [
        (NPY, None, "no words.*metadata"),
        (NPY, "a\nb\n", "3 vectors, but words.txt has 2 labels"),
        (NPY, saved(np.save, ["a", "b"]), "has 2 labels"),
        (NPY, NPY, "not a list of words"),
        (NPY[:-3], LIST, "cut off"),
        (NPY[:30], LIST, "header is damaged"),
        (saved(np.save, MATRIX[0]), LIST, r"shape \(2,\)"),
        (saved(np.save, MATRIX * 1j), LIST, "complex64"),
        (saved(np.save, MATRIX[:, :0]), LIST, "empty"),
        (saved(np.save, MATRIX.astype(float) * 1e99), LIST, "'otter', holds NaN or an infinite"),
        (saved(np.save, {"otter": Trap()}), None, "pickle"),
        (saved(np.savez, words=[Trap()] * 3, vectors=MATRIX), None, "pickle.*dtype=str"),
        (saved(np.savez, words=WORDS, centre=MATRIX, outside=MATRIX), None, "centre.npy, outside.npy"),
        (saved(sparse.save_npz, sparse.csr_array(MATRIX)), LIST, "SciPy sparse"),
    ],
)
def test_refused_matrices(data, labels, cause):
    with pytest.raises(InputError, match=cause):
        load(data, labels)


@pytest.mark.parametrize("labels", ['{"a": 1, "b": 2, "c": 3}', "[1, 2, 3]", '["a", '])
def test_json_that_is_no_list_of_words(labels):
    with pytest.raises(InputError, match="JSON list of words"):
        load(NPY, labels, "a.json")


@pytest.mark.filterwarnings("ignore")
@given(st.integers(0, 140), st.sampled_from(b"\0\xff-9(,' OUS"), st.booleans())
def test_a_changed_byte_is_read_or_refused(place, byte, in_words):
    files = [bytearray(NPY), bytearray(saved(np.save, WORDS))]
    files[in_words][place] = byte
    with contextlib.suppress(InputError):
        assert load(*map(bytes, files)).matrix.shape[0] <= 3
