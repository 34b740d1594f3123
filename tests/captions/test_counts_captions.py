"""Each claim of the Counts page, against counts made by a plain loop."""

import itertools
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import embedcore as ec
from embedcore.counts.count_table import (
    ASSIGNMENT_OPTIONS,
    CountOptions,
    CountTable,
    assignment_vectors,
    informative_columns,
)
from embedcore.counts.svd import truncated_svd
from embedcore.text.concordance import cooccurrences
from embedui.views.counts import captions

TINY = {
    "two words": [["hello", "world"]],
    "one word": [["echo", "echo"]],
    "a loner": [["a", "b"], ["b", "c"], ["alone"]],
}
COUNTINGS = [CountOptions(), CountOptions(3, "harmonic", markers=True), CountOptions(1, basis=1)]


def plain_counts(table):
    counts, (size, _), window = Counter(), table.raw.matrix.shape, table.counting.window
    for number in range(table.corpus.sentence_count):
        for (i, word), (j, context) in itertools.permutations(
            enumerate(table.corpus.sentence_ids(number)), 2
        ):
            if abs(i - j) <= window and max(word, context) < size:
                counts[word, context] += 1 if table.counting.weighting == "flat" else 1 / abs(i - j)
    matrix = np.zeros((size, size))
    matrix[tuple(np.array(list(counts)).T)] = list(counts.values())
    return matrix[:, table.basis]


@pytest.fixture(scope="module")
def cases(corpora):
    """A table, its counts by the plain loop, and some of its rows."""
    texts = [*(c.subset(1500) for c in corpora.values()), *map(ec.Corpus.from_sentences, TINY.values())]
    tables = [CountTable.of(corpus, counting) for corpus in texts for counting in COUNTINGS]
    return [
        (table, plain_counts(table), sorted({*np.linspace(0, len(table.raw) - 1, 4).astype(int).tolist()}))
        for table in tables
    ]


def numbers(text):
    return [float(found.replace(",", "")) for found in re.findall(r"-?\d[\d,]*(?:\.\d+)?", text)]


def cosines(matrix, row):
    unit = matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-12)
    return unit @ unit[row]


def test_coffee_occurs_near_the_less_often_than_chance(glosses):
    table = CountTable.of(glosses, CountOptions())
    text = captions.about_pmi_ratio(table, table.raw.row("coffee"), table.raw.row("the"), 0.75)
    assert "only **0.465 times** as often as it would if" in text
    assert "lowers the probability of this context word, so the fraction above is 1.85" in text


def test_a_pair_against_chance(cases):
    seen = set()
    for table, counts, rows in cases:
        for row, column, smoothing in itertools.product(rows, informative_columns(table, rows), (1, 0.75)):
            if not counts[row, column]:
                continue
            text = captions.about_pmi_ratio(table, row, column, smoothing)
            ratio = counts[row, column] * counts.sum() / counts[row].sum() / counts[:, column].sum()
            claim = re.search(r"(only )?\*\*(just as often|[\d.,]+ times)\*\*", text)
            assert (numbers(claim[2]) or [1])[0] == pytest.approx(ratio, rel=0.006)
            assert claim[2] == "just as often" or bool(claim[1]) == (ratio < 1)
            if effect := re.search(r"(lowers|raises) the probability.* is ([\d.,]+)\.$", text):
                real, smooth = (p[column] / p.sum() for p in (counts.sum(0), counts.sum(0) ** smoothing))
                assert (effect[1] == "lowers") == (smooth < real)
                assert numbers(effect[2])[0] == pytest.approx(ratio * real / smooth, rel=0.006)
            seen |= {"just" if "just" in claim[2] else claim[1], effect and effect[1]}
    assert seen == {"just", "only ", "lowers", "raises", None}


def test_a_cell_that_is_empty(cases):
    seen = set()
    for table, counts, rows in cases:
        expected = np.outer(counts.sum(1), counts.sum(0)) / counts.sum()
        some_below_zero, pmi = ((counts > 0) & (counts < expected * 0.9999)).any(), table.weighted("pmi")
        for row, column in itertools.product(rows, informative_columns(table, rows)[-3:]):
            if not counts[row, column]:
                text = captions.about_empty_cell(table, pmi, row, column, clipped=False)
                is_defined = expected[row, column] > 0
                assert ("undefined" not in text) == is_defined
                assert ("ranks this pair above" in text) == (is_defined and some_below_zero)
                clipped = captions.about_empty_cell(table, pmi, row, column, clipped=True)
                assert ("PPMI replaces −∞ with 0" in clipped) == is_defined
                seen.add(text[-15:])
    assert len(seen) == 3


def test_a_cells_count_adds_up(cases):
    for table, counts, rows in cases:
        for row, column in itertools.product(rows, informative_columns(table, rows)):
            pair = table.raw.words[row], table.context(column)
            offsets = cooccurrences(table.corpus, *pair, table.counting.window)[1]
            text = captions.about_count(*pair, offsets, table.counting).partition(") = ")[2]
            *terms, total = numbers(text)
            assert total == pytest.approx(counts[row, column], abs=0.006)
            assert np.dot(terms[::3], terms[1::3]) == pytest.approx(total, rel=2e-3, abs=0.006)
            assert ("never" in text) == (total == 0)


def test_a_large_count_is_written_in_full():
    assert captions.about_count("a", "b", np.ones(35_506, int), CountOptions()).endswith("= **35,506**")


def test_the_contexts_and_the_submatrix(cases):
    for table, counts, rows in cases:
        for row in rows:
            text, contexts = (
                captions.about_contexts(table, row, 12, hidden=True),
                np.count_nonzero(counts[row]),
            )
            times = int((table.corpus.tokens == row).sum())
            assert numbers(text.replace("all 0", "")) == [times] * (times > 1) + [12, contexts] * int(
                contexts > 12
            )
            assert ("all 0" in text) == (contexts == 0)
        text = captions.about_submatrix(table, min(len(counts), 6), min(counts.shape[1], 14))
        assert ("whole matrix" in text) == (len(counts) <= 6)
        assert numbers(text)[:3] == pytest.approx([*counts.shape, 100 * (counts == 0).mean()], abs=0.1)


def test_a_matrix_with_counts_is_never_all_empty():
    corpus = ec.Corpus.from_sentences([[f"w{i}", f"v{i}"] for i in range(2000)])
    assert "over 99.9% of them are 0" in captions.about_submatrix(
        CountTable.of(corpus, CountOptions()), 6, 14
    )


def test_the_nearest_words_are_nearer_than_all_that_go_unnamed(cases):
    seen = set()
    for table, counts, rows in cases:
        ppmi = table.weighted("ppmi", 0.75, 4)
        stages = [(table.raw, counts), (ppmi, ppmi.matrix.toarray().astype(float))]
        for (vectors, matrix), row in itertools.product(stages, rows):
            text = captions.about_nearest(vectors, vectors.words[row], 8)
            others = dict(zip(vectors.words, cosines(matrix, row), strict=True))
            del others[vectors.words[row]]
            others = {word: cosine for word, cosine in others.items() if matrix[vectors.index[word]].any()}
            assert text.startswith("none: ") == (not others or not matrix[row].any())
            named = [others.pop(word) for word in text.values.get("words", [])]
            assert min(named, default=2) > max(others.values(), default=-2)
            assert (np.diff(named) < 1e-5).all()
            if "tied" in text.values:
                top = max(others.values())
                assert text.values["tied"] == sum(top - cosine < 2e-6 for cosine in others.values()) > 1
                assert text.values["cosine"] == pytest.approx(top, abs=1e-5)
            seen.add(text.template)
    assert len(seen) == 6


def test_the_cosines_of_the_rows_on_screen(cases):
    for table, counts, rows in cases:
        text = captions.about_cosines(table.raw, rows[::-1])
        if len(rows) == 1:
            assert text is None
        elif counts[rows[-1]].any():
            listed = [entry.values["cosine"] for entry in text.values["cosines"]]
            assert listed == pytest.approx(sorted(cosines(counts, rows[-1])[rows[:-1]])[::-1], abs=1e-5)
        else:
            assert "all 0" in text


def test_what_the_svd_keeps(cases):
    for (table, _, _), shift in itertools.product(cases, (1, 1000)):
        if len(table.raw) > 100:
            continue
        ppmi = table.weighted("ppmi", 0.75, shift)
        squares = np.linalg.svd(ppmi.matrix.toarray().astype(float), compute_uv=False) ** 2
        values = truncated_svd(ppmi.matrix, 100).singular_values
        for rank in range(1, len(values) + 1):
            text = captions.about_compression(ppmi, values, rank)
            assert ("nothing to compress" in text) == (not squares.any())
            if squares.any():
                share = squares[:rank].sum() / squares.sum()
                assert numbers(text) == pytest.approx([rank, ppmi.dim, 100 * share], abs=1)
                assert ("**100%**" in text) == (share > 1 - 1e-6)
                assert ("keeps" in text) == (rank == 1)


def test_whether_the_first_direction_is_frequency(cases):
    seen = set()
    for table, counts, _ in cases:
        if len(counts) > 300:
            continue
        text = captions.about_first_direction(table, assignment_vectors(table))
        seen.add(text.template)
        left, values, _ = np.linalg.svd(counts, full_matrices=False)
        if numbers(text) and not np.isclose(values[0], [*values, 0][1]):
            frequencies = np.bincount(table.corpus.tokens)[: len(counts)]
            correlation = np.corrcoef(frequencies, np.abs(left[:, 0]))[0, 1]
            assert numbers(text)[0] == pytest.approx(correlation, abs=0.006)
            assert ("mostly frequency" in text) == (round(correlation, 2) >= 0.8)
    assert len(seen) == 3


def test_a_words_tfidf_and_the_sentence_that_is_quoted():
    corpus = ec.Corpus.from_sentences([["a", *"bcdefghij" * 5, "rare", "z"], ["a"]])
    weights = CountTable.of(corpus, CountOptions()).weighted("tfidf")
    for word, number in itertools.product(("a", "rare"), (0, 1)):
        count, frequency = corpus.sentence(number).count(word), sum(word in s for s in corpus.sentences())
        text = captions.about_tfidf(word, count, frequency, 2)
        assert ("weight is 0" in text) == (weights.vector(word)[number] == 0)
    assert re.search(r"\*… .* rare z\*", captions.about_sentence(corpus, 0, weights.row("rare")))
    assert re.search(r"\*a b .* …\*", captions.about_sentence(corpus, 0, weights.row("a")))


def test_only_whole_rows_with_its_settings_are_called_the_assignments(animals):
    for whole_rows, counting in itertools.product(
        (False, True), (ASSIGNMENT_OPTIONS, replace(ASSIGNMENT_OPTIONS, window=2))
    ):
        corpus = ec.load_corpus("animals", split="rows" if whole_rows else "words")
        text = captions.about_assignment_settings(corpus, CountTable.of(corpus, counting))
        assert ("as they do in the assignment" in text) == (whole_rows and counting.window == 4)
        assert ("not the assignment's" in text) == (counting.window != 4)
        assert numbers(text)[0] == min(150, animals.sentence_count)


def test_why_a_word_has_no_row():
    corpus = ec.Corpus.from_sentences([["a", "b", "a", "b", "rare"], ["late", "late"]])
    for first, word, reason in [
        (0, "rare", "is 1, below the minimum count of 2"),
        (0, "zebra", "never occurs"),
        (1, "late", "in the sentences that are counted is 0"),
    ]:
        assert reason in captions.about_unknown(
            CountTable.of(corpus, CountOptions(min_count=2, first=first)), word
        )
