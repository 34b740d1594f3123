"""Past a limit, the refusal comes before the memory is spent."""

import contextlib
import gzip
import io
import tracemalloc

import numpy as np
import pytest
from scipy import sparse

from embedcore import InputError, Vectors, load_corpus
from embedcore.io import Upload
from embedcore.resources.limits import MB
from embedcore.text.labelled import load_labelled
from embedcore.vectors.formats.saving import export
from embedcore.vectors.loading import load_vectors


@contextlib.contextmanager
def refused_cheaply(cause, memory=10 * MB):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause):
            yield
        assert tracemalloc.get_traced_memory()[1] < memory
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("read", [load_corpus, load_labelled])
def test_gzip_bomb(read, lower_limits):
    lower_limits(text_bytes=40 * MB)
    bomb = Upload("a.gz", gzip.compress(b"a " * MB) * 5000)
    with refused_cheaply("limit is 40 MB after decompression"):
        read(bomb)


@pytest.mark.parametrize("filling", [b"\n", b" ", b"a", b"\0"])
@pytest.mark.parametrize("start", [b"", b"1 2\n"])
def test_gzip_bomb_as_vectors(start, filling, lower_limits):
    lower_limits(text_bytes=4 * MB)
    bomb = Upload("a.gz", gzip.compress(start) + gzip.compress(filling * MB) * 500)
    with refused_cheaply("limit|binary", memory=40 * MB):
        load_vectors(bomb)


@pytest.mark.parametrize("member", ["a.txt", "xl/workbook.xml"])
def test_zip_bomb(member, lower_limits, zipped):
    lower_limits(text_bytes=15 * MB)
    bomb = zipped({member: b"a" * 8 * MB, "b.txt": b"b" * 8 * MB})
    import openpyxl  # noqa: F401 (its own memory is not the reader's)

    with refused_cheaply("limit is 15 MB", memory=5 * MB):
        load_corpus(bomb)


def test_files_count_together(lower_limits):
    lower_limits(text_bytes=100)
    with pytest.raises(InputError, match="limit is 100 bytes"):
        load_corpus([Upload("a.txt", b"a " * 30)] * 2)


def test_upload_size(lower_limits):
    lower_limits(upload_bytes=10)
    with pytest.raises(InputError, match="upload limit is 10 bytes"):
        load_vectors(Upload("a.vec", b"otter 0.5 0.25"))


@pytest.mark.parametrize("row", [b"a 0.5 0.25\n", b"a \0\0\0?\0\0\0?\n"])
@pytest.mark.parametrize("header", [b"99999999999 2\n", b"1 99999999999\n"])
def test_a_lying_header(header, row):
    with refused_cheaply("past the limit of"):
        load_vectors(Upload("a.vec", header + row))


def test_memory_follows_the_rows_and_not_the_header():
    with refused_cheaply("cut off"):
        load_vectors(Upload("a.bin", b"1 900000000\na \0\0\0?"))


def test_too_many_numbers_without_a_header(lower_limits):
    lower_limits(vector_cells=5)
    glove = Upload("a.txt", b"a 0.5 0.25\nb 0.5 0.25\nc 0.5 0.25\n")
    with pytest.raises(InputError, match="3 words × 2 dimensions"):
        load_vectors(glove)
    assert load_vectors(glove, limit=2).words == ["a", "b"]


def test_sparse_vectors_too_large_to_fill_in():
    vectors = Vectors(map(str, range(40_000)), sparse.eye_array(40_000))
    with refused_cheaply("safetensors"):
        export(vectors, ".vec")
    assert len(export(vectors, ".safetensors")[".safetensors"]) < 2 * MB


def matrix_header(*shape, fortran_order=False):
    header = {"descr": "<f4", "fortran_order": fortran_order, "shape": shape}
    np.lib.format.write_array_header_1_0(stream := io.BytesIO(), header)
    return stream.getvalue()


@pytest.mark.parametrize("fortran_order", [False, True])
@pytest.mark.parametrize(("dim", "cause"), [(10**12, "past the limit of"), (4 * 10**8, "cut off")])
def test_a_lying_numpy_header(dim, cause, fortran_order):
    matrix = Upload("a.npy", matrix_header(2, dim, fortran_order=fortran_order) + bytes(16))
    with refused_cheaply(cause):
        load_vectors(matrix, Upload("words.txt", b"a\nb\n"))


def test_numpy_bombs(lower_limits, zipped):
    lower_limits(text_bytes=4 * MB)
    matrix = matrix_header(2, 2 * MB) + bytes(16 * MB)
    for bomb in (zipped({"a.npy": matrix}, "a.npz"), Upload("a.npy.gz", gzip.compress(matrix))):
        with refused_cheaply("limit is 4 MB"):
            load_vectors(bomb, Upload("words.txt", b"a\nb\n"))


def test_too_many_numbers_in_cells(lower_limits):
    lower_limits(vector_cells=5)
    with pytest.raises(InputError, match="3 words × 2 dimensions"):
        load_vectors(Upload("a.csv", b"a,[1 2]\nb,[1 2]\nc,[1 2]\n"))
