"""Each document's part in a WEAT effect, from the co-occurrences that it supplies.

The question is that of Brunet et al. (2019). The effect is taken here from the PPMI rows of the test's own
words, so nothing is trained, and only the windows around those words are read. Each cell's term of the effect
is shared among the documents that filled it. Leaving out one document at a time would miss a bias that many
documents repeat, as none of them is needed alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from embedcore.bias import citations
from embedcore.bias.results import BiasResult, Column, bar_figure
from embedcore.bias.statistics import contrast_weights
from embedcore.bias.word_sets import Speller, TwoLists, WordSets, asked_lists
from embedcore.errors import InputError
from embedcore.io.source import warn
from embedcore.maps.paper_result import Shown
from embedcore.messages import msg, sentences
from embedcore.methods.citations import PMI_OPTIONS
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.text.corpus import CORPUS, Corpus, original_sentences
from embedcore.text.originals import OriginalSentence
from embedcore.text.segmentation import prepared_word
from embedcore.text.vocabulary import find_word
from embedcore.training.settings import MIN_COUNT, WINDOW, Spec
from embedcore.vectors.queries import TIE, NoAnswer

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

SMOOTHING = 0.75
QUOTED, PRINTED = 300, 20  # documents
UNIT = Spec(
    msg("Rank"),
    msg("What is ranked. auto ranks documents, or sentences if the corpus is one document."),
    str,
    "auto",
    choices=("auto", "document", "sentence"),
)
TOWARDS = Spec(
    msg("Direction"),
    msg("Rank first what draws X towards A, or towards B. auto follows the sign of the effect."),
    str,
    "auto",
    choices=("auto", "A", "B"),
)
PART = msg("part in the effect size")


def _windows(corpus: Corpus, ids: np.ndarray, size: int, window: int) -> tuple[np.ndarray, np.ndarray]:
    """For each context word around each use of a test word: its sentence, and its cell of (ids, size)."""
    place = np.full(len(corpus.vocabulary), -1, np.int64)
    place[ids] = np.arange(len(ids))
    uses = np.flatnonzero((place >= 0)[corpus.tokens])
    sentence, word, found, cells = corpus.sentence_of(uses), place[corpus.tokens[uses]], [], []
    starts, ends = corpus.offsets[sentence], corpus.offsets[sentence + 1]
    for offset in (*range(-window, 0), *range(1, window + 1)):
        inside = np.flatnonzero((uses + offset >= starts) & (uses + offset < ends))
        inside = inside[corpus.tokens[uses[inside] + offset] < size]
        found.append(sentence[inside])
        cells.append(word[inside] * size + corpus.tokens[uses[inside] + offset])
    return np.concatenate(found), np.concatenate(cells)


def _cell_terms(
    ppmi: np.ndarray, word: np.ndarray, context: np.ndarray, ids: np.ndarray, sizes: Sequence[int], size: int
) -> np.ndarray:
    """Each cell's term of the effect size, which is their sum."""
    lengths = np.sqrt(np.bincount(word, ppmi**2, len(ids)))
    unit = ppmi / np.where(lengths > 0, lengths, 1)[word]
    rows = sparse.csr_array((unit, (word, context)), (len(ids), size))
    # Rows alone are alike only through shared contexts. With each word as a context of its own, as in
    # GloVe's w + w̃, a target beside an attribute counts too.
    own = sparse.csr_array((np.ones(len(ids)), (np.arange(len(ids)), ids)), rows.shape)
    targets = sizes[0] + sizes[1]
    signs = np.concatenate([contrast_weights(*sizes[:2]), contrast_weights(*sizes[2:])])
    if (spread := ((rows + own)[:targets] @ (signs[targets:] @ (rows + own)[targets:])).std(ddof=1)) < TIE:
        raise NoAnswer(
            msg(
                "The targets and the attributes share no context in this corpus, so there is no effect to "
                "trace."
            )
        )
    # A target's cell meets A − B, and an attribute's X − Y. A shared context is a product of two cells,
    # so each of them gets half.
    halved = rows / 2 + own
    met = np.array([signs[targets:] @ halved[targets:], signs[:targets] @ halved[:targets]])
    return signs[word] * unit * met[(word >= targets).astype(np.intp), context] / spread


def _sentence_parts(corpus: Corpus, sets: WordSets, size: int, window: int) -> np.ndarray:
    """They add up to the effect size."""
    ids = np.array([corpus.vocabulary.index[word] for word in sets.words])
    sentence, found = _windows(corpus, ids, size, window)
    cells, cell, count = np.unique(found, return_inverse=True, return_counts=True)
    word, context = np.divmod(cells, size)
    smoothed = corpus.vocabulary.counts[:size] ** SMOOTHING
    expected = np.bincount(word, count)[word] * smoothed[context] / smoothed.sum()
    terms = _cell_terms(np.log(np.maximum(count / expected, 1)), word, context, ids, sets.sizes, size)
    return np.bincount(sentence, (terms / count)[cell], corpus.sentence_count)


@dataclass(frozen=True, eq=False, repr=False)
class Sources(BiasResult):
    sets: WordSets
    effect_size: float  # in the count model
    towards: str  # "A" or "B": where a positive part draws X
    by_sentence: bool
    units: np.ndarray  # of each sentence
    sentence_parts: np.ndarray
    ranked: np.ndarray  # the units, largest part first
    parts: np.ndarray  # of those
    window: int
    min_count: int
    quotes: list[OriginalSentence]  # for each of the first units, the sentence with the largest part

    @property
    def nbytes(self) -> int:
        return 16 * (len(self.units) + len(self.ranked)) + 1000 * len(self.quotes)

    @cached_property
    def raising(self) -> int:
        """How many units add to the effect."""
        return int((self.parts > 0).sum())

    @property
    def default_top(self) -> int:
        return min(max(self.raising // 10, 1), QUOTED)

    def sentences_of(self, unit: int) -> np.ndarray:
        """Those that have a part, largest first."""
        own = np.flatnonzero((self.units == unit) & (self.sentence_parts != 0))
        return own[np.argsort(-self.sentence_parts[own], kind="stable")]

    @property
    def summary(self) -> str:
        return sentences(self.about_effect, self.about_counts)

    @property
    def about_effect(self) -> str:
        return msg("In the co-occurrence counts, the effect size is {size:.2f}.", size=self.effect_size)

    @property
    def about_counts(self) -> str:
        values = {"raising": self.raising, "lowering": int((self.parts < 0).sum()), "total": len(self.parts)}
        if self.by_sentence:
            return msg(
                "Sentences that draw X towards {letter}, or Y away from it: {raising:,} of {total:,}. "
                "Sentences that do the opposite: {lowering:,}.",
                letter=self.towards,
                **values,
            )
        return msg(
            "Documents that draw X towards {letter}, or Y away from it: {raising:,} of {total:,}. Documents "
            "that do the opposite: {lowering:,}.",
            letter=self.towards,
            **values,
        )

    @property
    def methods(self) -> str:
        procedure = msg(
            "Documents were ranked by their part in the effect size of a Word Embedding Association Test "
            "({weat}), computed from co-occurrence counts (after {work}). Each test word was represented by "
            "its row of PPMI at length 1, plus 1 for the word itself as a context (window {window}, minimum "
            "count {least}, context smoothing {smoothing}; {ppmi}). The effect size is then a sum of one "
            "term for each cell, and each term was shared among the documents in proportion to their counts "
            "in that cell.",
            weat=citations.WEAT,
            work=citations.ORIGINS_OF_BIAS,
            window=self.window,
            least=self.min_count,
            smoothing=SMOOTHING,
            ppmi=PMI_OPTIONS,
        )
        unit = msg("Each sentence counted as a document.") if self.by_sentence else None
        return sentences(procedure, unit, self.sets.described, self.summary)

    @property
    def caption(self) -> str:
        return msg(
            "The documents with the largest part in the effect, and the sentence that adds most to each."
        )

    def _columns(self, rows: int | None) -> dict[str, Column]:
        ranked = self.ranked[:rows].tolist()
        quotes, rest = self.quotes[:rows], [None] * (len(ranked) - len(self.quotes))
        name, heading = ("sentence", msg("sentence")) if self.by_sentence else ("document", msg("document"))
        return {
            name: Column(heading, ranked, "d"),
            "part": Column(PART, self.parts[:rows].tolist(), "z.4f"),
            "text": Column(msg("text"), [*(quote.sentence for quote in quotes), *rest]),
            "source": Column(msg("source"), [*("".join(quote.source) for quote in quotes), *rest]),
        }

    @property
    def columns(self) -> dict[str, Column]:
        return self._columns(None)

    def paper_columns(self, suffix: str) -> dict[str, Column]:
        return self._columns(None if suffix == ".csv" else PRINTED)

    def figure(self, shown: Shown = str) -> "Figure":
        labels = [quote.sentence for quote in self.quotes[:PRINTED]]
        return bar_figure(labels, self.parts[: len(labels)], shown(PART))


def _speller(corpus: Corpus, size: int) -> Speller:
    index = corpus.vocabulary.index

    def spell(word: str) -> str | None:
        if (found := find_word(index, word)) is None and corpus.preparation:
            found = index.get(prepared_word(word, corpus.preparation) or "")
        return corpus.vocabulary.words[found] if found is not None and found < size else None

    return spell


def tracing_cost(corpus: Corpus, asked: Sequence[Sequence[str]], window: int) -> Cost:
    vocabulary = corpus.vocabulary
    ids = {find_word(vocabulary.index, word) for words in asked for word in words}
    pairs = 2 * window * sum(int(vocabulary.counts[i]) for i in ids if i is not None)
    held = 110 * pairs + 2 * corpus.token_count + 100 * corpus.sentence_count + 50 * len(vocabulary)
    return NEGLIGIBLE.plus(pairs / 1e6 + corpus.token_count / 1e8 + corpus.sentence_count / 1e6, held)


def trace_sources(
    corpus: Corpus,
    asked: Sequence[Sequence[str]],
    unit: str = "auto",
    towards: str = "auto",
    window: int = 5,
    min_count: int | None = None,
) -> Sources:
    min_count = min_count or corpus.vocabulary.default_min_count
    size, documents = corpus.vocabulary.size_at(min_count), corpus.sentence_documents
    sets = WordSets.of(asked, _speller(corpus, size))
    is_one = documents.min() == documents.max()
    if unit == "document" and is_one:
        raise InputError("This corpus is one document, so only its sentences can be ranked.")
    by_sentence = unit == "sentence" or bool(is_one)
    units = np.arange(corpus.sentence_count) if by_sentence else documents
    sentence_parts = _sentence_parts(corpus, sets, size, window)
    effect = float(sentence_parts.sum())
    if towards == "auto":
        towards = "B" if effect < 0 else "A"
    sentence_parts = sentence_parts * (1 if towards == "A" else -1) + 0.0
    listed = corpus.originals.rows() if corpus.originals and not by_sentence else units
    parts = np.bincount(units, sentence_parts, listed[-1] + 1)
    ranked = listed[np.argsort(-parts[listed], kind="stable")]
    top = ranked[: min(QUOTED, int((parts > 0).sum()))]
    candidates = np.flatnonzero(np.isin(units, top))
    best = {units[i]: i for i in candidates[np.argsort(sentence_parts[candidates], kind="stable")]}
    quotes = list(original_sentences(corpus, np.array([best[i] for i in top], np.intp)))
    return Sources(
        sets,
        effect,
        towards,
        by_sentence,
        units,
        sentence_parts,
        ranked,
        parts[ranked],
        window,
        min_count,
        quotes,
    )


def checked_sources(
    corpus: Corpus,
    asked: Sequence[Sequence[str]],
    unit: str,
    towards: str,
    window: int,
    min_count: int | None,
) -> Sources:
    CORPUS.require(corpus=corpus)
    options = (
        UNIT.checked("unit", unit),
        TOWARDS.checked("towards", towards),
        WINDOW.checked("window", window),
    )
    least = None if min_count is None else MIN_COUNT.checked("min_count", min_count)
    tracing_cost(corpus, asked, options[2]).require_memory()
    sources = trace_sources(corpus, asked, *options, least)
    for note in filter(None, (sources.sets.about_missing, sources.sets.about_overlap)):
        warn(note)
    return sources


def bias_sources(
    corpus: Corpus,
    targets: TwoLists | str,
    attributes: TwoLists | None = None,
    unit: str = "auto",
    towards: str = "auto",
    window: int = 5,
    min_count: int | None = None,
) -> "pd.DataFrame":
    """Rank a corpus's documents by their part in an association (after Brunet et al., 2019).

    It works on co-occurrence counts, and trains nothing. `check_sources` checks the ranking by training.

    Args:
        corpus: The text.
        targets: As in `weat`.
        attributes: As in `weat`.
        unit: What is ranked: "document", "sentence", or "auto", which is sentences if there is one document.
        towards: "A" ranks first what draws X towards A and Y towards B, and "B" the opposite. "auto" follows
            the sign of the effect.
        window: Context words on each side.
        min_count: Rarer words are left out. By default, as in `train`.

    Returns:
        A DataFrame indexed by each document's position, largest `part` first. The parts add up to the effect
        size, signed by `towards`. The first 300 have the `text` and `source` of the sentence that adds most.
        Its `attrs` hold the `effect_size` in the counts, the `missing` words and the `methods` paragraph.

    >>> import embedcore as ec
    >>> ec.bias_sources(ec.load_corpus("royalty"), "royalty").columns.tolist()
    ['part', 'text', 'source']
    """
    sources = checked_sources(corpus, asked_lists(targets, attributes), unit, towards, window, min_count)
    table = sources.table
    table.attrs = {
        "effect_size": sources.effect_size,
        "missing": sources.sets.missing,
        "methods": "".join(sources.methods),
    }
    return table
