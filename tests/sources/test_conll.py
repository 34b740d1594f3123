import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from embedcore import InputError
from tests.sources.reading import documents, passages, texts

pytestmark = pytest.mark.filterwarnings("error")


def token(number, form, lemma="_"):
    return f"{number}\t{form}\t{lemma}\tX\t_\t_\t0\tdep\t_\t_\n"


TREEBANK = (
    "# newdoc id = weir\n# text = Otter zum Fluss\n"
    + "".join([token(1, "Otter", "Otter"), token("2-3", "zum"), token(2, "zu", "zu"), token(3, "dem", "der")])
    + "".join([token("3.1", "geht"), token(4, "Fluss", "Fluss"), "\n# newdoc\n"])
    + "".join([token(1, "10 000", "10 000"), token(2, "#", "#")])
)
NEWS = """-DOCSTART- -X- -X- O

Ann NNP B-NP B-PER
swims VBZ B-VP O

# # O O
1 CD B-NP O

-DOCSTART- -X- -X- O

Mud NN B-NP O
"""


def tokens(name, content, **options):
    return [passage.tokens for passage in passages(name, content, **options)]


@pytest.mark.parametrize("name", ["a.conllu", "a.txt", "a.tsv"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_conll_u(name, encoding):
    first, second = documents(name, TREEBANK.replace("\n", "\r\n").encode(encoding))
    assert (first.fields, second.fields) == ({"id": "weir"}, {})
    assert first.passages == [("Otter zum Fluss", "sentence", "line", 1, ["Otter", "zu", "dem", "Fluss"])]
    assert second.passages == [("10 000 #", "sentence", "line", 10, ["10 000", "#"])]


def test_a_treebank_that_a_spreadsheet_padded():
    padded = "".join(line + "\t" * (9 - line.count("\t")) + "\r\n" for line in TREEBANK.splitlines())
    assert documents("a.txt", padded) == documents("a.txt", TREEBANK)


@pytest.mark.parametrize("column", ["lemma", "LEMMA", 2])
def test_lemmas(column):
    assert tokens("a.conllu", TREEBANK, column=column)[0] == ["Otter", "zu", "der", "Fluss"]


@pytest.mark.parametrize("gap", [" ", "\t", "   "])
def test_conll_2003(gap):
    found = documents("a.conll", NEWS.replace(" ", gap))
    assert [[(p.number, p.tokens) for p in document.passages] for document in found] == [
        [(3, ["Ann", "swims"]), (6, ["#", "1"])],
        [(11, ["Mud"])],
    ]


@pytest.mark.parametrize(("row", "column"), [("{} {}", 1), ("{}\t{}\t0", 1), ("{1}\t{0}", 2)])
def test_tags_give_it_away_under_any_name(row, column):
    rows = [row.format(*pair) for pair in [("Ann", "B-PER"), ("swims", "O"), ("Mud", "O")]]
    with pytest.warns(UserWarning, match=f"read as CoNLL.* in column {column}.*the option column"):
        assert tokens("train.txt", "{}\n{}\n\n{}\n".format(*rows)) == [["Ann", "swims"], ["Mud"]]


@pytest.mark.parametrize(
    "text", ["Vitamin O\nGroup O\n", "An X-ray\nA B-side\nThe U-boat\n", "1\tOtters\n\n2\tMud\n"]
)
def test_other_text_is_not_taken_for_it(text):
    assert tokens("a.txt", text) == [None]


def test_refusals():
    with pytest.raises(InputError, match=r"line 2 should be a CoNLL token.*'Otters swim'"):
        texts("a.conllu", token(1, "a") + "Otters swim\n" + token(2, "b"))
    with pytest.raises(InputError, match="from line 1 has a token with a wrong id"):
        texts("a.conllu", token(1, "a") + token("3-2", "b"))
    with pytest.raises(InputError, match="Did you mean 'lemma'"):
        texts("a.conllu", TREEBANK, column="lemmas")


FORMS = st.sampled_from(["otter", "O", "1", "30", "#", "#tag", '"', "_", "=", "河", "1-2"])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.lists(FORMS, min_size=1, max_size=5), min_size=1), st.sampled_from(" \t"), st.integers(1, 3)
)
def test_every_sentence_comes_back(sentences, gap, blanks):
    numbered = ("".join(token(*pair) for pair in enumerate(words, 1)) for words in sentences)
    tagged = ("".join(f"{word}{gap}NN{gap}O\n" for word in words) for words in sentences)
    for blocks in (numbered, tagged):
        assert tokens("a.conll", ("\n" * blanks).join(blocks), encoding="utf-8") == sentences
