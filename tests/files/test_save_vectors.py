"""What is written can be read back, here and by gensim."""

import dataclasses
import warnings
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from embedcore import InputError, Vectors
from embedcore.io import Upload
from embedcore.vectors.formats.saving import export, output_paths, writable_formats
from embedcore.vectors.loading import load_vectors
from embedcore.vectors.origin import Origin, Snapshots

pytestmark = pytest.mark.filterwarnings("error")
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format_1.safetensors"
WORDS = ["<b>x</b>", "![x](y)", "$x$", "=1+1", "'=a", "möwe", "山水", "null", '"', "a,b", "-1", "a\u00a0b"]
PLAIN = Vectors(WORDS, np.random.default_rng(0).normal(size=(len(WORDS), 5)).astype(np.float32))
WHITE_SPACE = " \t\n\r\x0b\x0c"
RESERVED = {".vec": WHITE_SPACE, ".bin": WHITE_SPACE, ".tsv": "\t\n\r", ".csv": "", ".safetensors": ""}


def whole_run():
    """The run in the format 1 fixture."""
    centre = np.float32([[0.5, -0.25], [1.5, 0.375], [0.625, 2]])
    origin = Origin(
        method="skipgram",
        source="river",
        settings={"dim": 2, "lr": 0.06, "positional": False, "loss": "negative", "threads": None},
        device="cpu",
        seconds=1.5,
        losses=[2.5, 1.25],
        counts=np.int64([9, 8, 7]),
        centre=centre,
        outside=-centre,
        columns=["wet", "dry"],
        snapshots=Snapshots(np.float64([0, 0.5]), np.float16([centre / 2, centre])),
        metadata={"kind": ["beast", "bird", "place"]},
    )
    return Vectors(["otter", "möwe", "river bank"], centre, origin)


def reloaded(vectors, suffix, **options):
    return load_vectors(*(Upload(name, data) for name, data in export(vectors, suffix).items()), **options)


def assert_same(actual, expected):
    assert actual.words == expected.words
    np.testing.assert_array_equal(actual.matrix, expected.matrix, strict=True)


@st.composite
def any_vectors(draw, reserved):
    letters = st.characters(exclude_categories=["Cs", "Cc"], exclude_characters=reserved + "\ufeff")
    tricky = st.sampled_from([c for c in WHITE_SPACE + "\"',;=-#.01e" if c not in reserved])
    words = draw(
        st.lists(st.text(letters | tricky, min_size=1, max_size=6), min_size=1, max_size=6, unique=True)
    )
    numbers = st.floats(width=32, allow_nan=False, allow_infinity=False)
    return Vectors(words, draw(arrays(np.float32, (len(words), draw(st.integers(1, 5))), elements=numbers)))


@pytest.mark.parametrize("suffix", RESERVED)
@settings(derandomize=True, max_examples=120, deadline=None)
@given(data=st.data())
def test_round_trip(suffix, data):
    vectors = data.draw(any_vectors(RESERVED[suffix]))
    assert_same(reloaded(vectors, suffix), vectors)


@pytest.mark.parametrize("data", [b"_p 1", b"1\n\x01G", b"0\n\0G"])
def test_binary_numbers_that_look_like_text(data):
    vectors = Vectors(["0", "a"], np.frombuffer(data * 2, "<f4").reshape(2, 1))
    assert_same(reloaded(vectors, ".bin"), vectors)


@pytest.mark.parametrize("packed", ["", ".gz"])
@pytest.mark.parametrize("suffix", writable_formats())
def test_files_hold_what_downloads_hold(suffix, packed, tmp_path):
    PLAIN.save(path := tmp_path / f"run{suffix}{packed}")
    assert_same(load_vectors(path), PLAIN)
    assert {file.name for file in tmp_path.iterdir()} == {
        f"run{end}" for end in export(PLAIN, suffix + packed)
    }


@pytest.mark.parametrize("suffix", [".vec", ".bin", ".tsv", ".csv"])
def test_files_longer_than_one_block(suffix):
    matrix = np.random.default_rng(0).normal(size=(3000, 100)).astype(np.float32)
    vectors = Vectors(map("w{}".format, range(3000)), matrix)
    assert_same(reloaded(vectors, suffix), vectors)


@pytest.mark.parametrize("name", ["a.vec", "a.txt.gz", "a.bin", "a.bin.gz"])
def test_gensim_loads_ours_and_we_load_gensims(name, tmp_path):
    PLAIN.save(path := tmp_path / name)
    theirs = KeyedVectors.load_word2vec_format(path, binary="bin" in name)
    assert_same(Vectors(theirs.index_to_key, theirs.vectors), PLAIN)
    theirs.save_word2vec_format(str(path), binary="bin" in name)
    assert_same(load_vectors(path), PLAIN)


@pytest.mark.parametrize("name", ["a.vec", "a.bin"])
def test_spaces_become_underscores_so_that_gensim_can_load_them(name, tmp_path):
    with pytest.warns(UserWarning, match="'river bank'"):
        Vectors(["river bank", "river_bank", "a\nb"], np.eye(3)).save(tmp_path / name)
    theirs = KeyedVectors.load_word2vec_format(tmp_path / name, binary="bin" in name)
    assert theirs.index_to_key == ["river_bank_", "river_bank", "a_b"]


def test_csv_holds_no_formula():
    assert b"\r\n'=1+1," in export(PLAIN, ".csv")[".csv"]


def test_projector_labels_have_a_header_only_with_several_columns():
    assert export(PLAIN, ".tsv")["_metadata.tsv"].decode().split("\n") == [*WORDS, ""]
    assert export(whole_run(), ".tsv")["_metadata.tsv"].startswith(b"word\tkind\notter\tbeast\n")
    assert reloaded(whole_run(), ".tsv").origin.metadata == whole_run().origin.metadata


@pytest.mark.parametrize("suffix", writable_formats())
def test_sparse_vectors(suffix):
    loaded = reloaded(Vectors("abc", sparse.eye_array(3)), suffix)
    assert loaded.is_sparse == (suffix == ".safetensors")
    np.testing.assert_array_equal([loaded.vector(word) for word in "abc"], np.eye(3))


@pytest.mark.parametrize(
    "load", [lambda: reloaded(whole_run(), ".safetensors"), lambda: load_vectors(FORMAT_1)]
)
def test_a_saved_run_reopens_whole(load):
    loaded, run = load(), whole_run()
    assert_same(loaded, run)
    np.testing.assert_equal(dataclasses.asdict(loaded.origin), dataclasses.asdict(run.origin))
    assert loaded.origin.centre is loaded.matrix


def test_the_first_words_of_a_saved_run():
    origin = load_vectors(FORMAT_1, limit=2).origin
    assert (origin.counts.tolist(), origin.metadata) == ([9, 8], {"kind": ["beast", "bird"]})
    assert (origin.outside.shape, origin.snapshots.frames.shape) == ((2, 2), (2, 2, 2))


def test_any_damage_to_a_saved_run_is_noticed():
    data = FORMAT_1.read_bytes()
    for place in range(0, len(data), 3):
        for damaged in (data[:place], data[:place] + bytes([data[place] ^ 1]) + data[place + 1 :]):
            with pytest.raises(InputError), warnings.catch_warnings(action="ignore"):
                load_vectors(Upload("run.safetensors", damaged))


def test_a_newer_format_is_refused_by_name():
    newer = FORMAT_1.read_bytes().replace(b'"format_version":"1"', b'"format_version":"3"')
    with pytest.raises(InputError, match="format version '3', newer"):
        load_vectors(Upload("run.safetensors", newer))


@pytest.mark.parametrize(("name", "cause"), [("a.npy", "suffix"), ("a", "suffix"), ("no/a.vec", "not exist")])
def test_paths_are_refused_before_any_work(name, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        output_paths(tmp_path / name)


def test_a_failed_save_leaves_the_old_file(tmp_path):
    (path := tmp_path / "a.tsv").write_text("old")
    with pytest.raises(InputError, match="too large for 32 bits"):
        Vectors(["a"], [[1e300]]).save(path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("a.tsv", "old")]


def test_a_line_end_alone_is_a_word_that_csv_holds():
    vectors = Vectors(["\n", "a"], np.float32([[0.5], [1.5]]))
    assert_same(reloaded(vectors, ".csv"), vectors)
