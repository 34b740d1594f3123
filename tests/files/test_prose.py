"""Plain text: encodings, sentences, scripts, and what is not text at all."""

import bz2
import contextlib
import gzip
import lzma
import os
import textwrap
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import embedcore as ec
from embedcore import InputError, load_corpus
from embedcore.datasets.catalogue import catalogue_corpus
from embedcore.io import Upload
from embedcore.text.loading import corpus_from_text, read_text
from embedcore.text.scripts import segmented
from embedcore.text.tokenise import WORD, tokenise

pytestmark = pytest.mark.filterwarnings("error")
GERMAN = "Die Möwe fliegt über die Straße\nDer Bär frisst süße Äpfel\n"
PROSE = [
    "The otter swam across the wide river at dawn, and Dr. Reed watched it from the old stone bridge.",
    "Was it cold?",
    '"Very cold!" she said, and wrote 3.5 degrees in a notebook that J. Smith had lent her.',
    "Herons, e.g. the grey ones, waited in the shallows until the sun had cleared the willows.",
]


def lines(source, **options):
    return [" ".join(sentence) for sentence in load_corpus(source, **options).sentences()]


def pasted(text):
    return [" ".join(sentence) for sentence in corpus_from_text(text).sentences()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(encoding, end):
    upload = Upload("a.txt", GERMAN.replace("\n", end).encode(encoding))
    with pytest.warns(UserWarning, match="encoding") if encoding == "cp1252" else contextlib.nullcontext():
        assert lines(upload) == GERMAN.lower().splitlines()


def test_an_accent_far_into_the_file_decides_the_encoding():
    data = b"otters swim at dawn\n" * 15_000 + "café crème\n".encode()
    assert lines(Upload("a.txt", data))[-1] == "café crème"


def test_the_encoding_can_be_given_and_is_reported():
    upload = Upload("a.txt", "выдра плывёт".encode("koi8-r"))
    assert lines(upload, encoding="KOI8-R") == ["выдра плывёт"]
    assert read_text(upload, encoding="KOI8-R").encoding == "koi8-r"
    with pytest.raises(InputError, match="not utf-8 text"):
        load_corpus(upload, encoding="utf-8")


@pytest.mark.parametrize("encoding", ["klingon", "zip"])
def test_unknown_encoding(encoding):
    with pytest.raises(InputError, match="Unknown encoding"):
        load_corpus(Upload("a.txt", b"otters"), encoding=encoding)


@pytest.mark.parametrize("text", ["BMW cars", "MZ bikes", "ID3 trees", "a +AGE- b", "<html> is a tag"])
def test_text_that_starts_like_another_kind_of_file(text):
    assert ec.load_corpus(Upload("a.txt", text.encode()), split="spaces").sentence(0) == text.lower().split()


def test_unicode_spaces_separate_words_but_end_no_sentence():
    assert pasted("a\u00a0b\u2009c\u3000d\u2028e\x85f\x0cg\x1ch\u200bi\nj") == ["a b c d e f g h i", "j"]


@pytest.mark.parametrize("text", ["café naïve", "हिन्दी भाषा", "مَدْرَسَة كبيرة", "tiếng việt", "한국어 문장"])
def test_scripts_keep_their_marks(text):
    assert pasted(unicodedata.normalize("NFD", text)) == [unicodedata.normalize("NFC", text)]


def test_a_soft_hyphen_does_not_split_a_word():
    assert tokenise("Was\u00adser") == ["wasser"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.text(
        st.sampled_from("aZ09'_., -")
        | st.characters(max_codepoint=0x2100, exclude_characters="’\u00ad\u2060")
    )
)
def test_the_quick_rule_is_the_general_rule(text):
    expected = WORD.findall(segmented(unicodedata.normalize("NFC", text), with_han=False))
    assert tokenise(text, lowercase=False) == expected


@pytest.mark.parametrize("width", [30, 50, 72, 80, 120, 10_000])
def test_hard_wrapping_changes_nothing(width):
    paragraph = textwrap.fill(" ".join(PROSE), width)
    expected = [" ".join(tokenise(sentence)) for sentence in PROSE]
    assert pasted(f"A title\n\n{paragraph}\n\n{paragraph}\n") == ["a title", *expected, *expected]


def test_no_sentence_is_cut_where_a_long_text_is_read_in_blocks():
    expected = [" ".join(tokenise(sentence)) for sentence in PROSE]
    assert pasted(textwrap.fill(" ".join(PROSE * 1200), 70)) == expected * 1200


def test_no_word_is_cut_in_one_giant_line():
    assert corpus_from_text("otter heron " * 40_000).vocabulary.counts.tolist() == [40_000, 40_000]


@pytest.mark.parametrize(
    "text",
    [
        "the cat sleeps in the house\nthe dog sleeps in the house\nthe cat chases a big mouse",
        "Otters swim at dawn\nHerons wait in reeds\nPebbles sink slowly.",
        "Otters swim at dawn.\nHerons wait in reeds.\nPebbles sink slowly.",
        "otters swim at dawn\nherons wait in reeds\npebbles sink slowly\nwillows bend very low.",
        "so good\ni would never have thought that a river could be this cold!\nmeh\nnot for me\nwell done.",
    ],
)
def test_one_sentence_a_line_stays_so(text):
    assert pasted(text) == [" ".join(tokenise(line)) for line in text.split("\n")]


def test_segmented_chinese_is_left_alone_even_on_a_line_of_one_word():
    text = "我们 喜欢音乐 和 电影\n喜欢电影\n他 在 北京 学习"
    assert pasted(text) == text.split("\n")


def test_a_stray_space_does_not_stop_segmenting():
    assert pasted("第一章 我们喜欢音乐，他们喜欢电影。") == ["第一章 我们 喜欢 音乐 他们 喜欢 电影"]


def test_wrapped_chinese_is_joined_without_a_space():
    assert pasted("我们喜欢音\n乐。他们喜\n欢电影。") == ["我们 喜欢 音乐", "他们 喜欢 电影"]


def test_latin_words_among_chinese_stay_whole():
    assert tokenise("我们喜欢café和don't") == ["我们", "喜欢", "café", "和", "don't"]


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_compression_is_known_by_content(pack):
    assert lines(Upload("a.txt", pack(GERMAN.encode()))) == GERMAN.lower().splitlines()
    with pytest.raises(InputError, match="cut off"):
        load_corpus(Upload("a.txt", pack(GERMAN.encode())[:-12]))


def test_folder_in_order_without_hidden_files(tmp_path):
    for name, text in {"b.txt": "herons", "a/z.txt": "otters", ".git/x": "no", ".hidden.txt": "no"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "c.png").write_bytes(b"\x89PNG\r\n")
    with pytest.warns(UserWarning, match="c.png is an image"):
        assert list(load_corpus(tmp_path).sentences()) == [["otters"], ["herons"]]


def test_several_files_each_in_its_own_encoding(zipped):
    archive = zipped({"./a.csv.gz": gzip.compress(b"id,text\n1,Otters swim\n"), "b/.c.txt": "no"})
    sources = [Upload("a.txt", GERMAN.encode("cp1252")), Upload("b.txt", GERMAN.encode("utf-16")), archive]
    with pytest.warns(UserWarning, match="a.txt was read in the encoding"):
        assert lines(sources, lowercase=False) == [*GERMAN.splitlines() * 2, "Otters swim"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\nsome text", "PDF"),
        (b"\xff\xd8\xff\xe0 JFIF", "image"),
        (b"{\\rtf1 otters}", "RTF"),
        (bytes(range(256)) * 4, "binary"),
        (b"", "no words"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        load_corpus(Upload("a.txt", data))


def test_a_word_document_is_not_read_as_an_archive(zipped):
    with pytest.raises(InputError, match="Word document"):
        load_corpus(zipped({"word/document.xml": "<w:p>otters</w:p>"}))


def test_paths_that_cannot_be_read(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        load_corpus(tmp_path / "absent.txt")
    with pytest.raises(InputError, match="is empty"):
        load_corpus(tmp_path)
    with pytest.raises(InputError, match="Did you mean 'glosses'"):
        load_corpus("gloses")


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() == 0, reason="root can read any file")
def test_a_file_without_permission(tmp_path):
    (path := tmp_path / "a.txt").touch(mode=0)
    with pytest.raises(InputError, match="Permission denied"):
        load_corpus(path)


def test_the_catalogue_never_opens_a_path(tmp_path):
    (path := tmp_path / "a.txt").write_text("otters")
    with pytest.raises(InputError, match="Unknown corpus"):
        catalogue_corpus(str(path))
