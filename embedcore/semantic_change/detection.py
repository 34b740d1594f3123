"""`contrast`: from two corpora to a permutation test of each word."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from embedcore.arguments import LIST, STRING, TypeCheck, is_path
from embedcore.context.encoder import Encoder
from embedcore.context.loading import load_encoder
from embedcore.errors import Unsuited
from embedcore.evaluation.units.selection import AUTO, units_cost
from embedcore.io.source import warn
from embedcore.messages import msg, option
from embedcore.resources.cost import Cost
from embedcore.resources.limits import require_memory, within_memory
from embedcore.resources.machine import cpu_count
from embedcore.semantic_change.encoded_uses import MAX_USES, EncodedUses
from embedcore.semantic_change.limitations import why_untested
from embedcore.semantic_change.options import MIN_COUNT, ContrastOptions
from embedcore.semantic_change.permutation import PermutationDesign, permutation_test
from embedcore.semantic_change.power import donor_words
from embedcore.semantic_change.result import Contrast
from embedcore.semantic_change.space import ContextSpace, PooledCorpus, Report, find_id, space_cost
from embedcore.semantic_change.stock_phrases import with_phrases
from embedcore.semantic_change.strata import Strata
from embedcore.text.corpus import CORPUS, Corpus
from embedcore.text.word_lists import Words, listed_words
from embedcore.training.loop import plain_progress

THREADS = 2  # more would only wait for Python
LESS_TEXT = msg("Use less text.")
ENCODER = TypeCheck(
    lambda value: isinstance(value, Encoder | None) or is_path(value),
    msg("{name} must be what load_encoder gives, or a model's name or folder, not {given}."),
)


def shared_counts(first: Corpus, second: Corpus) -> np.ndarray:
    """For each word of both, its count on the side where it is rarer."""
    index, counts = second.vocabulary.index, second.vocabulary.counts
    places = np.array([index.get(word, -1) for word in first.vocabulary.words])
    return np.minimum(first.vocabulary.counts, counts[places])[places >= 0]


def most_tested(first: Corpus, second: Corpus, options: ContrastOptions) -> int:
    words = min(side.vocabulary.size_at(options.min_count) for side in (first, second))
    return words if options.words is None else min(words, len(options.words))


def contrast_cost(first: Corpus, second: Corpus, options: ContrastOptions) -> Cost:
    """Without any encoder's."""
    tokens, words = first.token_count + second.token_count, most_tested(first, second, options)
    vocabularies = 250 * (len(first.vocabulary) + len(second.vocabulary))
    testing = Cost(3e-6 * tokens + 2.5e-3 * words, 22 * tokens + 1000 * words + 60e6)
    units, space = units_cost(first, second), space_cost(first, second)
    copies = 10 * tokens * (bool(options.strata) + bool(options.join)) + 60e6 * bool(options.strata)
    cost = space.plus(units.seconds, units.peak_bytes).then(testing)
    cost = cost.plus(held_bytes=14 * tokens + vocabularies + copies)
    return replace(cost, work=msg("This contrast"), less_time=LESS_TEXT, less_memory=LESS_TEXT)


def _testable(pool: PooledCorpus, strata: Strata | None, options: ContrastOptions) -> np.ndarray:
    rarer = pool.counts.min(axis=0)
    if not rarer.any():
        raise Unsuited("The two sides have no word in common, so no word can be compared.")
    if strata:
        rarer = rarer * strata.is_comparable(pool)
    if rarer.max() < options.min_count and options.words is None:
        raise Unsuited(
            "Too few uses: no word has {least:,} on each side, and the most is {most:,}. Lower {min_count}, "
            "or use more text.",
            least=options.min_count,
            most=int(rarer.max()),
            min_count=option("min_count", msg("Minimum count on each side")),
        )
    return np.flatnonzero(rarer >= options.min_count)


def _listed(
    pool: PooledCorpus, testable: np.ndarray, words: Sequence[str], min_count: int
) -> tuple[np.ndarray, dict[str, tuple[int, str]]]:
    """The ids of the list's words that can be tested; and of each other, its id or -1 and the reason."""
    ids = {word: find_id(pool.corpus, word, pool.sides[0]) for word in words}
    tested, left_out = np.intersect1d(testable, [own for own in ids.values() if own is not None]), {}
    for word, own in ids.items():
        if own is None:
            left_out[word] = -1, why_untested(0, 0, min_count)
        elif own not in tested:
            first, second = pool.counts[:, own].tolist()
            left_out[pool.corpus.vocabulary.words[own]] = own, why_untested(first, second, min_count)
    return tested.astype(np.int64), left_out


def _between(report: Report, start: float, end: float) -> Report:
    return lambda done, note: report(start + (end - start) * done, note)


def compute_contrast(
    sides: Sequence[Corpus], options: ContrastOptions, encoder: Encoder | None, threads: int, report: Report
) -> Contrast:
    sides, seed = with_phrases(sides, options.join) if options.join else sides, options.seed
    pool, strata = Strata.pooled(sides, options.strata) if options.strata else (PooledCorpus.of(*sides), None)
    tested, left_out = _testable(pool, strata, options), dict[str, tuple[int, str]]()
    if options.words is not None:
        tested, left_out = _listed(pool, tested, options.words, options.min_count)
    # The shares of the running time at which the space and the encoding are done.
    built, encoded = (0.05, 0.95) if encoder else (0.35, 0.35) if options.words is None else (0.9, 0.9)
    with ThreadPoolExecutor(1) as other:
        chosen = other.submit(
            pool.units, options.unit, options.blocks, strata.of_sentence if strata else None
        )
        if threads == 1:
            report(0, msg("choosing the independent unit"))
            chosen.result()
        space = ContextSpace.of(pool.corpus, seed, _between(report, 0, built))
    design = PermutationDesign(pool, chosen.result(), space, seed, strata)
    if encoder and len(tested):
        words = np.union1d(tested, donor_words(pool, seed))
        uses = int(pool.counts[:, words].clip(max=options.max_uses).sum())
        fewer = msg("Test fewer words.")
        require_memory(uses * (2 * encoder.dim + 1500), msg("Encoding {count:,} uses", count=uses), fewer)
        progress = _between(report, built, encoded)
        found = EncodedUses.of(encoder, pool, design.units, words.tolist(), options.max_uses, seed, progress)
        design = replace(design, encoded=found)
    test = permutation_test(design, tested, threads, _between(report, encoded, 1))
    return Contrast(design, options, tested, test, left_out)


def _strings(name: str, given: str | Iterable[str] | None) -> tuple[str, ...]:
    listed = () if given is None else tuple(given) if LIST.accepts(given) else (given,)
    for entry in listed:
        STRING.require(**{name: entry})
    return tuple(dict.fromkeys(listed))  # type: ignore[arg-type]


def contrast(
    first: Corpus,
    second: Corpus,
    min_count: int = MIN_COUNT,
    seed: int = 0,
    blocks: bool = False,
    progress: bool | None = None,
    unit: str = AUTO,
    strata: str | Iterable[str] | None = None,
    words: Words = None,
    encoder: Encoder | str | os.PathLike[str] | None = None,
    max_uses: int = MAX_USES,
    join: str | Iterable[str] | None = None,
) -> Contrast:
    """Rank the words whose contexts differ between two corpora, with a permutation test of each.

    Args:
        first: One corpus. `corpus.part` makes two sides from one.
        second: The other.
        min_count: The uses that a word needs on each side to be tested.
        seed: Of the permutations and the SVD.
        blocks: Take each side as one running text, and cut it into blocks.
        progress: Whether to draw a progress bar. By default it shows in a terminal or a notebook.
        unit: What is permuted. "auto" chooses it from the data, and counts copies once. "document" takes
            every document as independent. A column's name joins the documents that share a value.
        strata: A column or a list of them to control for: the sides are compared and permuted within each
            stratum. A colon bins a number or a date: "year:decade", "age:4" or "year:1960,1980".
        words: Test only these, and correct q over these: a list, or a word list's file.
        encoder: Describe each use by this pretrained encoder, from `load_encoder` or by name. It takes some
            seconds a word on a CPU, so give `words` too.
        max_uses: How many of a word's uses on each side the encoder reads.
        join: Pairs of words to take as one token, such as "social security".

    Returns:
        A `Contrast`. Its `table` is a DataFrame indexed by word, the most changed first, with `shift`, `p`,
        `q`, `count_first` and `count_second`. It also has `notes`, `methods`, `explain`, `direction`,
        `senses` and `save`.

    >>> import embedcore as ec
    >>> orchard = ec.Corpus.from_texts([f"Ripe apple juice. The price is {n}." for n in range(20)])
    >>> office = ec.Corpus.from_texts([f"New apple phone. The price is {n}." for n in range(20)])
    >>> table = ec.contrast(orchard, office, unit="document").table
    >>> table.index[0], table.index[table.q < 0.05].tolist()
    ('apple', ['apple'])
    """
    CORPUS.require(first=first, second=second)
    ENCODER.require(encoder=encoder)
    listed = None if words is None else listed_words("words", words)
    options = ContrastOptions(
        min_count, seed, blocks, unit, _strings("strata", strata), listed, max_uses, _strings("join", join)
    )
    contrast_cost(first, second, options).require_memory()
    if not isinstance(encoder, Encoder | None):
        encoder = load_encoder(encoder)
    with plain_progress("contrast", progress) as report, within_memory():
        result = compute_contrast((first, second), options, encoder, min(cpu_count(), THREADS), report)
    if result.warning:
        warn(result.warning)
    return result
