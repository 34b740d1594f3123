"""Vector files as other programs write them."""

import gzip
import pickle
import warnings

import numpy as np
import pytest
import safetensors.numpy

from embedcore import InputError
from embedcore.io import Upload
from embedcore.vectors.loading import load_vectors

pytestmark = pytest.mark.filterwarnings("error")
WORDS = ["otter", "möwe", "1987"]
MATRIX = np.float32([[0.5, -0.25, 0.125], [-0.75, 1.5, 0.375], [0.625, 0.875, -1.25]])
TENSOR = "".join("\t".join(map(str, row)) + "\n" for row in MATRIX)
GLOVE = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(WORDS, MATRIX, strict=True))
TEXT = f"3 3\n{GLOVE}"
CSV = GLOVE.replace(" ", ",")


def binary(end=b"\n", header=b"3 3\n", matrix=MATRIX):
    return header + b"".join(
        w.encode() + b" " + r.tobytes() + end for w, r in zip(WORDS, matrix, strict=True)
    )


def upload(content, name="vectors.dat"):
    return Upload(name, content.encode() if isinstance(content, str) else content)


def assert_whole(vectors, count=3):
    assert vectors.words == WORDS[:count]
    np.testing.assert_array_equal(vectors.matrix, MATRIX[:count])


CLEAN = {
    "text": TEXT,
    "glove": GLOVE,
    "padded": TEXT.replace(" ", "    ").replace("\n", " \n  "),
    "tabs": TEXT.replace(" ", "\t"),
    "tab after the word": TEXT.replace("r ", "r\t"),
    "blank lines": "\n" + TEXT.replace("\n", "\r\n\r\n"),
    "old Mac line ends": TEXT.replace("\n", "\r"),
    "no last line end": TEXT.strip(),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.encode("utf-16"),
    "binary": binary(),
    "binary without newlines": binary(b""),
    "csv": CSV,
    "csv from pandas": ",0,1,2\n" + CSV,
    "csv with an index": ",word,a,b,c\n" + "".join(f"{i},{line}\n" for i, line in enumerate(CSV.split())),
    "csv from German Excel": ("Wort;x;y;z\n" + CSV.replace(",", ";").replace(".", ",")).encode("cp1252"),
}


@pytest.mark.parametrize("form", CLEAN)
def test_forms_plain_gzipped_and_limited(form):
    warnings.filterwarnings("ignore", ".*was read in the encoding")
    data = upload(CLEAN[form]).data
    assert_whole(load_vectors(upload(data)))
    assert_whole(load_vectors(upload(gzip.compress(data))))
    assert_whole(load_vectors(upload(data), limit=2), 2)
    assert_whole(load_vectors(upload(data), limit=50))


def test_a_zip_of_one_file_is_opened(zipped):
    assert_whole(load_vectors(zipped({"a.vec": TEXT, "__MACOSX/._a.vec": "x"})))
    with pytest.raises(InputError, match="2 files"):
        load_vectors(zipped({"a.vec": TEXT, "b.vec": TEXT}))


def test_the_limit_stops_before_later_damage():
    assert_whole(load_vectors(upload(TEXT[:-12]), limit=2), 2)
    assert_whole(load_vectors(upload(binary()[:-5]), limit=2), 2)


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (f"2 3\n{GLOVE}", "says 2 words, but the file has 3"),
        (f"3 5\n{GLOVE}", "says 5 dimensions"),
        (f"3 2\n{GLOVE}", "says 2 dimensions"),
        (binary(header=b"2 3\n"), "says 2 words"),
        (binary(header=b"9 3\n"), "says 9 words"),
        (f"word x y z\n{GLOVE}", "taken for a header"),
        (f"\t0\t1\t2\n{GLOVE}", "taken for a header"),
        (f"# made in 2024\n{TEXT}", "taken for a header"),
        (TEXT.replace("3 3", "1 3").replace("möwe", "2 3\nmöwe"), "stray header"),
        (GLOVE + "otter 1 2 3\n", "1 duplicate word"),
    ],
)
def test_faults_that_load_with_a_warning(content, warning):
    with pytest.warns(UserWarning, match=warning):
        assert_whole(load_vectors(upload(content)))


@pytest.mark.parametrize("word", ["gate 12", ". . .", "#", "nan", "a\x85b", "a\u2028b", "a\x1cb", '"', "a,1"])
@pytest.mark.parametrize("content", [TEXT, GLOVE])
def test_odd_first_words(word, content):
    assert load_vectors(upload(content.replace("otter", word))).words == [word, *WORDS[1:]]


def test_words_that_are_all_numbers():
    assert load_vectors(upload("7 0.5 0.25\n3 1.5 0.75\n")).words == ["7", "3"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TEXT.replace("1.5", "nan"), "'möwe', holds NaN"),
        (TEXT.replace("1.5", "1e99"), "infinite"),
        (binary(matrix=MATRIX * np.float32("nan")), "NaN"),
        (TEXT.replace(" 1.5", ""), "line 3 has 2 numbers instead of 3"),
        (TEXT.replace(" 1.5", " 1.5 2.5"), "line 3 has 4 numbers instead of 3"),
        (GLOVE.replace(" -0.25", ""), "line 1 has 2 numbers instead of 3"),
        (GLOVE.replace(" -0.25 0.125", ""), "line 1 has 1 number instead of 3"),
        (TEXT.replace("1.5", "1.5x"), "line 3 has '1.5x'"),
        (TEXT.replace("3 3", "400 3")[:-2], "cut off"),
        (TEXT.replace(".", ","), "decimal commas"),
        (GLOVE.replace(".", ","), "decimal commas"),
        (TEXT.encode("cp1252"), "UTF-8"),
        (TEXT.replace("möwe", "café").encode("cp1252"), "UTF-8"),
        (binary()[:-5], "cut off"),
        (binary(matrix=MATRIX.astype(np.float64)), "32 bits"),
        (gzip.compress(TEXT.encode())[:-10], "cut off"),
        (CSV[:-8], "line 3 has 2 numbers"),
        (TENSOR, "metadata"),
        ("", "empty"),
        ("3 3\n", "no vectors"),
        ("Otters swim at dawn.\nHerons wait.\n", "not a file of word vectors"),
        ("<!DOCTYPE html>\n<title>404</title>", "web page"),
        ("version https://git-lfs.github.com/spec/v1\nsize 12\n", "Git LFS"),
        *((pickle.dumps({"otter": [1.0]}, protocol), "pickle") for protocol in (0, 2, 5)),
        (safetensors.numpy.save({"weight": MATRIX}), "another program"),
        (bytes(range(256)), "binary data"),
    ],
)
def test_refusals_name_the_cause_in_one_line(content, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        load_vectors(upload(content))
    assert "\n" not in str(refusal.value)


def test_paths_and_limits_that_make_no_sense(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        load_vectors(tmp_path / "absent.vec")
    with pytest.raises(InputError, match="is a folder"):
        load_vectors(tmp_path)
    with pytest.raises(InputError, match="at least 1"):
        load_vectors(upload(TEXT), limit=0)


@pytest.mark.parametrize("tensor", [TENSOR, TENSOR.replace("\t", ","), TENSOR.replace(".", ",")])
@pytest.mark.parametrize(
    ("labels", "metadata"),
    [
        ("otter\r\nmöwe\r\n1987\r\n\r\n", {}),
        ("id\tword\n1\totter\n2\tmöwe\n3\t1987", {"id": ["1", "2"]}),
        ("word,kind\notter,a\nmöwe,b\n1987,a\n", {"kind": ["a", "b"]}),
        ("otter\ta\nmöwe\tb\n1987\ta\n", {"column 2": ["a", "b"]}),
    ],
)
def test_projector_pairs(tensor, labels, metadata):
    assert_whole(load_vectors(upload(tensor), upload(labels)))
    assert load_vectors(upload(tensor), upload(labels), limit=2).origin.metadata == metadata


def test_projector_labels_with_a_needless_header():
    with pytest.warns(UserWarning, match="header"):
        assert_whole(load_vectors(upload(TENSOR), upload("Word\notter\nmöwe\n1987\n")))


@pytest.mark.parametrize(("labels", "count"), [("a\nb\nc\nd\n", 4), ("word\tn\na\t1\nb\t2\n", 2), ("", 0)])
def test_projector_labels_out_of_step(labels, count):
    with pytest.raises(InputError, match=f"3 vectors, but .* {count} labels"):
        load_vectors(upload(TENSOR), upload(labels))


def test_an_upload_never_looks_for_labels_on_the_server(tmp_path):
    (tmp_path / "a_metadata.tsv").write_text("\n".join(WORDS), "utf-8")
    with pytest.raises(InputError, match="no words"):
        load_vectors(upload(TENSOR, str(tmp_path / "a.tsv")))


@pytest.mark.parametrize(
    "row", [b" 0.5 1.5\n", b" " + np.float32([0.5, 1.5]).tobytes()], ids=["text", "binary"]
)
def test_a_word_with_invalid_bytes_is_skipped_unless_many_are(row):
    def file(words):
        return Upload("a", b"%d 2\n" % len(words) + b"".join(word + row for word in words))

    words = [f"w{i}" for i in range(100)]
    encoded = list(map(str.encode, words))
    with pytest.warns(UserWarning, match="1 word, 'b�d', has bytes that are not valid UTF-8") as said:
        vectors = load_vectors(file([*encoded[:50], b"b\xffd", *encoded[50:]]))
    assert vectors.words == words and vectors.matrix.tolist() == 100 * [[0.5, 1.5]] and len(said) == 1
    with pytest.raises(InputError, match="Save the file as UTF-8"):
        load_vectors(file([*encoded, *(b"\xe9t" + word for word in encoded[:20])]))


def test_words_that_r_has_quoted_under_a_word2vec_header():
    assert load_vectors(Upload("a.vec", b'2 2\n"the" 0.5 1.5\n"a b" 1.5 0.5\n')).words == ["the", "a b"]


@pytest.mark.parametrize(
    "content", ['[{"word": "a", "vector": [1]}]', '{"a": [1, 2], "b": [1]}', '{"a": [1,']
)
def test_other_json_is_refused_by_name(content):
    with pytest.raises(InputError, match="JSON"):
        load_vectors(Upload("a", content.encode()))
