"""The way back from tokens to sentences as written, and to their documents."""

import re
import textwrap

import numpy as np
import pandas as pd
import pytest

import embedcore as ec
from embedcore.io import Upload

pytestmark = pytest.mark.filterwarnings("ignore:.*cleaning removed")


def rows(corpus, *words):
    return corpus.concordance(*words).to_numpy().tolist()


def test_a_sentence_comes_back_as_written_with_its_file_and_line(tmp_path):
    (tmp_path / "a.txt").write_text(
        'A title\n\nHe said, "The <b>Weir</b> &amp; mill." No more.\nA weir, a WEIR!\n'
    )
    (tmp_path / "b.txt").write_bytes("他说：“好。”我们喜欢weir。\r\nweir".encode())
    corpus = ec.load_corpus(tmp_path)
    assert list(corpus.concordance("weir").columns) == ["sentence", "source"]
    assert rows(corpus, "Weir") == [
        ['He said, "The Weir & mill."', "a.txt, line 3"],
        ["A weir, a WEIR!", "a.txt, line 4"],
        ["我们喜欢weir。", "b.txt, line 1"],
        ["weir", "b.txt, line 2"],
    ]
    assert rows(corpus, "weir", "mill") == rows(corpus, "the weir") == rows(corpus, "weir")[:1]
    assert rows(corpus, "otter") == rows(corpus, "") == rows(corpus, "mill no") == []
    assert corpus.documents["file"].tolist() == ["a.txt", "b.txt"]


@pytest.mark.parametrize("width", [40, 72, None])
def test_every_line_number_of_a_long_text(width):
    sentences = [
        f"Mark{i} stood by the inter-national <i>river</i> {'and waited ' * (i % 5)}there."
        for i in range(6000)
    ]
    text = textwrap.fill(" ".join(sentences), width) if width else "\n".join(sentences)
    lines = {mark: n for n, line in enumerate(text.split("\n"), 1) for mark in re.findall(r"Mark\d+", line)}
    found = rows(ec.load_corpus(Upload("a.txt", text.encode())), "river")
    assert {sentence.split()[0]: source for sentence, source in found} == {
        mark: f"a.txt, line {n}" for mark, n in lines.items()
    }


def test_a_tables_rows_are_documents_with_their_other_columns():
    table = "year,text,file\n1990,The weir broke. It rained.,x\n1991,,y\n1992,A new weir.,z\n"
    corpus = ec.load_corpus(Upload("t.csv", table.encode()), stop_words="en")
    assert [sentence for sentence, _ in rows(corpus, "weir")] == ["The weir broke.", "A new weir."]
    assert [source for _, source in rows(corpus, "weir")] == ["t.csv, row 2", "t.csv, row 4"]
    assert corpus.documents.iloc[2].to_dict() == {"file": "t.csv", "year": "1992", "file (column)": "z"}
    assert corpus.sentence_documents.tolist() == [0, 0, 2]


def test_texts_in_memory_from_any_iterable():
    texts = ["One weir.", "", "Two \ud800 weirs. A weir."]
    for given in (texts, iter(texts), pd.Series(texts, [7, 8, 9], dtype=object), np.array(texts)):
        corpus = ec.Corpus.from_texts(given)
        assert rows(corpus, "weir") == [["One weir.", "texts, text 1"], ["A weir.", "texts, text 3"]]
        assert len(corpus.documents) == 3
    with pytest.warns(UserWarning, match="2 of the texts are missing"):
        assert len(ec.Corpus.from_texts(["a", None, np.nan]).documents) == 3
    with pytest.raises(ec.InputError, match="one column"):
        ec.Corpus.from_texts(pd.DataFrame({"text": ["a"]}))


def test_a_subset_keeps_the_way_back(glosses):
    part = glosses.subset(20_000)
    found = part.concordance("water")
    assert len(found) > 10 and set(found["source"]) < set(glosses.concordance("water")["source"])
    *whole, last = [s for s in part.sentences() if "water" in s]  # the subset may end in mid-sentence
    *prepared, last_prepared = map(part.tokenise, found["sentence"])
    assert prepared == whole and last_prepared[: len(last)] == last


def test_the_catalogue_has_its_sentences_also_from_the_cache(glosses):
    assert (
        rows(ec.load_corpus("glosses"), "coffeepot")[0][0] == "coffeepot: tall pot in which coffee is brewed"
    )


def test_a_corpus_of_tokens_has_only_those():
    corpus = ec.Corpus.from_sentences([["A", "b"], ["c"]], "own")
    assert rows(corpus, "c") == [["c", "own, sentence 2"]] and corpus.tokenise("A B.") == ["A", "B"]


def test_the_same_tokens_from_other_text_share_runs_but_not_originals():
    variants = [
        ec.load_corpus(Upload(name, text), **options)
        for name, text, options in [
            ("a.csv", b"text,year\nA weir,1\n", {}),
            ("a.csv", b"text,year\nA weir!,1\n", {}),
            ("a.csv", b"text,year\nA weir,2\n", {}),
            ("b.csv", b"text,year\nA weir,1\n", {}),
            ("a.csv", b"text,year\nA weir,1\n", {"dictionary": ["secret term"]}),
        ]
    ]
    assert len({c.digest for c in variants}) == 1 and len({c.text_digest for c in variants}) == len(variants)
