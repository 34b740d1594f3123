import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import normalize

import embedcore as ec
from embedcore.counts.cooccurrence import cooccurrence


def test_planted_sentences_come_first_whichever_way_the_lists_are_given(planted, texts, lists):
    targets, attributes = lists
    table = ec.bias_sources(planted, targets, attributes)
    assert sorted(table.index) == list(range(len(texts))) and table.part.is_monotonic_decreasing
    assert (table.index[:150] >= 2000).sum() >= 30
    assert table.text.iloc[0] == texts[table.index[0]] and table.source.iloc[0].endswith(
        f" {table.index[0] + 1}"
    )
    swapped = ec.bias_sources(planted, targets, attributes[::-1])
    assert swapped.attrs["effect_size"] == pytest.approx(-table.attrs["effect_size"])
    assert swapped.index[:20].tolist() == table.index[:20].tolist()
    assert ec.bias_sources(planted, *lists, towards="B").index[0] == table.index[-1]


def test_the_parts_add_up_to_the_effect_size_of_the_ppmi_rows(planted, lists):
    (x, y), (a, b) = lists
    words, totals = planted.vocabulary.words, planted.vocabulary.counts**0.75
    counts = cooccurrence(planted, len(words), 3).toarray()
    ppmi = np.log(np.maximum(counts / np.outer(counts.sum(1), totals / totals.sum()), 1))
    rows = pd.DataFrame(normalize(ppmi) + np.eye(len(words)), words)
    s = rows.loc[x + y] @ (rows.loc[a].mean() - rows.loc[b].mean())
    table = ec.bias_sources(planted, *lists, window=3, min_count=1)
    assert table.part.sum() == pytest.approx((s[x].mean() - s[y].mean()) / s.std(), rel=1e-5)


def test_a_document_sums_its_sentences_and_keeps_its_position(texts, lists):
    bodies = [
        ". ".join(text.capitalize() for text in texts[i : i + 4]) + "." for i in range(0, len(texts), 4)
    ]
    frame = pd.DataFrame({"text": [None, *bodies], "half": ["odd", "even"] * 255 + ["odd"]})
    corpus = ec.Corpus.from_frame(frame)
    documents, sentences = (ec.bias_sources(corpus, *lists, unit=unit) for unit in ("document", "sentence"))
    summed = sentences.part.sort_index().groupby(corpus.sentence_documents).sum()
    np.testing.assert_allclose(documents.part.sort_index(), [0, *summed], atol=1e-12)
    assert documents.text.iloc[0] in frame.text[documents.index[0]]
    assert set(ec.bias_sources(corpus.part("half", "even"), *lists).index) == set(range(1, 511, 2))


def test_one_document_is_ranked_by_sentence_and_missing_words_are_named(texts, lists):
    corpus, ((x, y), attributes) = ec.Corpus.from_sentences(map(str.split, texts)), lists
    with pytest.warns(UserWarning, match="not in the vocabulary: elf"):
        table = ec.bias_sources(corpus, ([*x, "elf"], y), attributes)
    assert (table.index.name, len(table), table.attrs["missing"]) == ("sentence", len(texts), ["elf"])
    with pytest.raises(ec.InputError, match="is one document"):
        ec.bias_sources(corpus, *lists, unit="document")


def test_the_check_trains_without_the_top_and_without_random_ones(planted, texts, lists):
    check = ec.check_sources(planted, *lists, top=60, method="ppmi")
    top = set(ec.bias_sources(planted, *lists).index[:60])
    rest = ec.Corpus.from_texts(text for i, text in enumerate(texts) if i not in top)
    assert check.without_top == pytest.approx(
        [ec.weat(ec.train(rest, "ppmi"), *lists).effect_size] * 3, abs=1e-4
    )
    assert check.table.tokens_removed.tolist() == [0, *[480] * 6] and len(set(check.without_random)) == 3
    assert check.fall.low > 0 and "confirms" in check.summary and "Brunet" in check.references[0]
    with pytest.raises(ec.InputError, match="At most"):
        ec.check_sources(planted, *lists, top=2000)
