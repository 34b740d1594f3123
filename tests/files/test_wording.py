"""What a reader says of a file is true of it, and can be shown in another language."""

import gettext
import warnings

import numpy as np
import pytest
from scipy import sparse

from embedcore import InputError, Vectors, load_corpus, load_vectors, load_word_pairs
from embedcore.io import Upload
from embedcore.text.labelled import load_labelled
from embedcore.vectors.formats.saving import export


class Marked(gettext.NullTranslations):
    def gettext(self, message):
        return f"«{message}»"

    def ngettext(self, singular, plural, count):
        return f"«{singular if count == 1 else plural}»"


def said(reader, *arguments):
    """The one refusal or warning."""
    with warnings.catch_warnings(action="error"), pytest.raises((InputError, UserWarning)) as caught:
        reader(*arguments)
    return caught.value.args[0]


@pytest.mark.parametrize(
    ("reader", "content", "expected"),
    [
        (
            load_vectors,
            b"a 0.5 0.5\nb 0.5 0.5\nc 0.5\n",
            "{f}: line 3 has 1 number instead of 2. Is it cut off?",
        ),
        (load_vectors, b"a,0.5,0.5\nb,0.5,0.5\nc,0.5,0.5,0.5\n", "{f}: line 3 has 3 numbers instead of 2."),
        (load_vectors, b"1 2\na 0.5 0.5\nb 0.5 1.5\n", "{f}: the header says 1 word, but the file has 2."),
        (
            load_vectors,
            b"a 0.5\nb 0.5\na 1.5\n",
            "{f}: 1 duplicate word dropped, 'a'; the first vector is kept.",
        ),
        (
            load_vectors,
            b"in 1990\nit rained\nall day\n",
            "{f} is not a file of word vectors: each line should be a word and its numbers, not 'it rained'.",
        ),
        (load_corpus, b"{\\rtf1", "{f} is an RTF document. Save its text as .txt or .csv."),
        (
            load_word_pairs,
            b"a b 1\nc d n/a\ne f 2\n",
            "{f}: skipped 1 row lacking a word or a score, on line 2.",
        ),
        (
            load_labelled,
            b"text,label\na b,x\nc d,\ne f,\n",
            "{f}: skipped 2 rows with no text or no label, the first on line 3.",
        ),
    ],
)
def test_it_is_a_message_that_keeps_the_name_as_it_is(reader, content, expected):
    message = said(reader, Upload("{f}", content))
    assert message == expected
    assert message.translated(Marked()).startswith("«") and "{f}" in message.translated(Marked())


def test_a_refusal_inside_a_warning_is_translated_with_it(zipped):
    message = said(load_corpus, zipped({"a.txt": "some words", "b": "GIF89a", "c": "%PDF-1.7"}, "z"))
    assert (
        message.translated(Marked())
        == "«Skipped 2 files without readable text. The first: «z/b is an image, not text.»»"
    )


def test_an_archive_is_described_as_it_is(zipped):
    assert "6 files, including z/a, z/b, z/c, z/d." in said(
        load_vectors, zipped(dict.fromkeys("abcdef", ""), "z")
    )
    assert "only hidden files" in said(load_vectors, zipped({".a.vec": "a 0.5"}))


def test_a_saved_run_is_offered_only_where_it_helps(lower_limits):
    words = [str(i) for i in range(500)]
    filled, thin = Vectors(words, np.ones((500, 500))), Vectors(words, sparse.eye_array(500))
    run = Upload("run", export(filled, ".safetensors")[".safetensors"])
    lower_limits(run_bytes=1000)
    assert "Choose .safetensors" in said(export, thin, ".bin")
    assert all("Choose" not in said(export, filled, suffix) for suffix in (".bin", ".safetensors"))
    lower_limits(run_bytes=None, vector_cells=10)
    assert "sparse" in said(export, thin, ".bin") and "sparse" not in said(export, filled, ".bin")
    assert "profile" not in said(load_vectors, run)


def test_an_empty_word_is_not_called_white_space():
    assert said(export, Vectors([""], [[0.5]]), ".csv").startswith(
        "CSV: 1 word, '', got underscores for what"
    )
