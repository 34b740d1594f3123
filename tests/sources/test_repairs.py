"""Damaged text gives the tokens of the clean text, and sound text is left alone."""

import json

import pytest

import embedcore as ec
from embedcore.io import Upload
from embedcore.io.source import collected_warnings
from embedcore.text.preparation import Preparation

CLEAN = "Zoë’s café is shut.\n\nThe ferry left 😍"
CHINESE = "今天早上我们沿着河边散步，看见渔民正在修理渔网。市场里的面包刚刚出炉，孩子们在图书馆里读书。"


def prepared(text, **options):
    with collected_warnings() as said:
        corpus = ec.Corpus.from_texts([text], **options)
    assert corpus.tokenise(text) == [word for sentence in corpus.sentences() for word in sentence]
    return list(corpus.sentences()), said


@pytest.mark.parametrize(
    ("damaged", "clean", "kind"),
    [
        (json.dumps(CLEAN), CLEAN, "escape"),
        (repr(CLEAN.encode()), CLEAN, "bytes"),
        (ascii(CLEAN), CLEAN, "escape"),
        (f"\x1b[32m{CLEAN}\x1b[0m", CLEAN, "escape"),
        (CLEAN.replace("\n", "\\r\\n"), CLEAN, "escape"),
        (CLEAN.replace("é", "<U+00E9>").replace("\n", "_x000D_\n"), CLEAN, "escape"),
        (CLEAN.encode().decode("latin-1"), CLEAN, "mojibake"),
        ("Zoë’s café".encode().decode("cp1252").encode().decode("cp1252"), "Zoë’s café", "mojibake"),
        ("Zoë’s café".encode().decode("mac-roman"), "Zoë’s café", "mojibake"),
        ("Паром ушёл".encode().decode("latin-1"), "Паром ушёл", "mojibake"),
        (CHINESE.encode().decode("latin-1"), CHINESE, "mojibake"),
        (
            "The govern¬\nment, the har¬ bour, the Re⸗\ngierung",
            "The government, the harbour, the Regierung",
            "hyphen",
        ),
        (" ".join(CHINESE), CHINESE, "spaces between"),
    ],
)
def test_damaged_text_is_repaired_with_a_warning(damaged, clean, kind):
    sentences, said = prepared(damaged, split="social")
    assert sentences == prepared(clean, split="social")[0] and any(kind in warning for warning in said)
    assert not prepared(damaged, split="spaces")[1]


@pytest.mark.parametrize(
    "text",
    [
        r"Open C:\new\table now",
        r"Let $\nu \times \theta$ grow",
        "L’été\xa0: à Paris, l’île\xa0!",
        "If p∧¬q and ¬rain",
        " ".join(ec.Corpus.from_texts([CHINESE]).tokenise(CHINESE) * 3) + " 。",
    ],
)
def test_sound_text_is_not_repaired(text):
    assert not prepared(text)[1]


def test_a_preparation_stores_its_repairs_and_an_older_one_has_none():
    with collected_warnings():
        stored = ec.Corpus.from_texts([json.dumps(CLEAN)]).preparation.to_json()
    assert Preparation.from_json(stored).repairs == {"escapes"}
    del stored["repairs"]
    assert not Preparation.from_json(stored).repairs


@pytest.mark.parametrize("phrases", [False, True])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('תנ״ך תנ"ך ח"כים ג׳ירפה ה"ספרייה"', ["תנ״ך", "תנ״ך", "ח״כים", "ג'ירפה", "ה", "ספרייה"]),
        ("المـــدرسة ﺍﻟﻤﺪﺭﺳﺔ الم\u200fدرسة", 3 * ["المدرسة"]),
        ("Pariſh ⼈", ["parish", "人"]),
    ],
)
def test_marks_inside_a_word_do_not_cut_it(text, words, phrases):
    assert prepared(text, phrases=phrases)[0] == [words]


@pytest.mark.parametrize(
    "name",
    ["[北京/ns 大学/n]/nt", "[北京/ns 大学/n]nt", "[[北京/ns]/ns 大学{xue2}/n]/nt", "[ 北京/ns 大学/n ]/nt"],
)
def test_a_bracketed_compound_gives_its_words(name):
    assert prepared(f"他/r 在/p {name} 1/2/m 。/w", split="tagged")[0] == [
        ["他", "在", "北京", "大学", "1/2"]
    ]


@pytest.mark.parametrize(
    "listed",
    [" | A list of otters\nthe    | an article\n\na | ferry\n | heron\n", "# otters\r\nthe\r\na", "the|a"],
)
def test_a_stop_lists_comments_are_no_stop_words(listed):
    corpus = ec.Corpus.from_texts(["otters"], stop_words=Upload("stop.txt", listed.encode()))
    assert corpus.preparation.stop_words == {"the", "a"}
