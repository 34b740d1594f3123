"""Whether `ec.contrast` is calibrated, finds planted changes, and scales.

    python -m benchmarks.contrast [calibration] [units] [strata] [intervals] [options] [scaling]

It needs NLTK's brown, reuters, movie_reviews and state_union, which it downloads unless NLTK_DATA has them.
"""

import multiprocessing
import sys
import time
import tracemalloc
import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import embedcore as ec
from benchmarks import null_splits
from benchmarks.measuring import print_table
from embedcore.evaluation.units.selection import choose_units
from embedcore.semantic_change.closeness import Target
from embedcore.semantic_change.result import Contrast
from embedcore.semantic_change.space import ContextSpace
from embedcore.semantic_change.trend_design import TrendDesign
from embedcore.semantic_change.trends import compute_trend
from embedcore.text.corpus import Corpus, with_provenance

# News and film reviews cluster strongly within documents, and so do addresses, which are few and long.
CORPORA = (("glosses",), ("reuters", "movie_reviews"), ("state_union",))
TOKENS, SEEDS = 2_000_000, range(3)
PLANTED, PLANTED_USES, TOP = 20, (60, 200), 40
LEVEL = 0.05


def texts_of(corpus: Corpus, documents: np.ndarray) -> list[str]:
    """Tokens between spaces, a sentence a line. `documents` numbers each sentence's."""
    lines: dict[int, list[str]] = {}
    for document, sentence in zip(documents.tolist(), corpus.sentences(), strict=True):
        lines.setdefault(document, []).append(" ".join(sentence))
    return ["\n".join(own) for own in lines.values()]


def sample(names: tuple[str, ...], tokens: int = TOKENS) -> Corpus:
    """Whole documents of these corpora, at random, up to so many tokens."""
    corpora = map(ec.load_corpus, names)
    texts = [text for corpus in corpora for text in texts_of(corpus, corpus.sentence_documents)]
    order = np.random.default_rng(len(texts)).permutation(len(texts))
    kept = order[np.cumsum([len(texts[i].split()) for i in order]) <= tokens]
    return Corpus.from_texts([texts[i] for i in kept], split="spaces")


def random_halves(corpus: Corpus, seed: int) -> tuple[Corpus, Corpus]:
    documents = corpus.sentence_documents
    is_first = np.random.default_rng(seed).permutation(documents.max() + 1)[documents] % 2 == 0
    return corpus.select(np.flatnonzero(is_first), "first"), corpus.select(
        np.flatnonzero(~is_first), "second"
    )


def planted(first: Corpus, second: Corpus, seed: int) -> tuple[Corpus, list[str]]:
    """The second side, in which some words, drawn at random, have each taken over all uses of another."""
    ranges = (side.vocabulary for side in (first, second))
    fitting = [
        set(side.words[side.size_at(PLANTED_USES[1] + 1) : side.size_at(PLANTED_USES[0])]) for side in ranges
    ]
    drawn = np.random.default_rng(seed).choice(sorted(fitting[0] & fitting[1]), 2 * PLANTED, replace=False)
    vocabulary = second.vocabulary
    takers, givers = np.split(np.array([vocabulary.index[word] for word in drawn]), 2)
    ids = np.arange(len(vocabulary), dtype=np.int32)
    ids[givers] = takers
    changed = Corpus.from_ids(ids[second.tokens], second.offsets, vocabulary.words, second.name)
    return with_provenance(changed, second.preparation, second.originals), drawn[:PLANTED].tolist()


def calibration() -> Iterator[list[object]]:
    for names in CORPORA:
        corpus = sample(names)
        for seed in SEEDS:
            first, second = random_halves(corpus, seed)
            started = time.perf_counter()
            table = ec.contrast(first, second, seed=seed).table
            seconds = time.perf_counter() - started
            row = [" + ".join(names), f"{corpus.token_count:,}", seed, f"{seconds:.1f}", f"{len(table):,}"]
            row += [f"{(table.p < LEVEL).mean():.1%}", (table.q < LEVEL).sum()]
            if corpus.token_count < TOKENS / 2:  # too few words are frequent enough to plant
                yield [*row, "", ""]
                continue
            changed, words = planted(first, second, seed)
            table = ec.contrast(first, changed, seed=seed).table
            yield [*row, table.index[:TOP].isin(words).sum(), (table.q[words] < LEVEL).sum()]


def _timed(first: Corpus, second: Corpus, seed: int, unit: str, **more: Any) -> tuple[Contrast, float]:
    started = time.perf_counter()
    with warnings.catch_warnings(action="ignore"):  # that there are few units
        return ec.contrast(first, second, seed=seed, unit=unit, **more), time.perf_counter() - started


def dependent_rows() -> Iterator[list[object]]:
    """Five splits by chance of each kind, with the unit chosen and with every document taken as one."""
    for kind, split in null_splits.KINDS.items():
        runs = []
        for seed in range(5):
            sides = split(seed)
            runs.append([_timed(*sides, seed, unit) for unit in ("auto", "document")])
        chosen, _ = runs[-1][0]
        found = [", ".join(str(run[i][0].found) for run in runs) for i in (0, 1)]
        seconds = [sum(run[i][1] for run in runs) for i in (0, 1)]
        changed, words = planted(*sides, seed)
        hits = (_timed(sides[0], changed, seed, "auto")[0].table.q[words] < LEVEL).sum()
        yield [kind, chosen.unit, sum(chosen.unit_counts), *found, hits, f"{seconds[0] / seconds[1]:.2f}×"]


def mixed_genres(seed: int, documents: int = 1200) -> tuple[Corpus, Corpus]:
    """News and film reviews, mixed 80:20 on the first side and 25:75 on the second."""
    random, rows = np.random.default_rng(seed), []
    for name, shares in (("reuters", (0.8, 0.25)), ("movie_reviews", (0.2, 0.75))):
        corpus = ec.load_corpus(name)
        texts = texts_of(corpus, corpus.sentence_documents)
        drawn = iter(random.permutation(len(texts)))
        for side, share in zip("ab", shares, strict=True):
            rows += [(texts[next(drawn)], name, side) for _ in range(round(share * documents))]
    frame = pd.DataFrame(rows, columns=["text", "genre", "side"]).sample(frac=1, random_state=seed)
    whole = Corpus.from_frame(frame, split="spaces")
    return whole.part("side", "a"), whole.part("side", "b")


def strata() -> Iterator[list[object]]:
    for seed in SEEDS:
        first, second = mixed_genres(seed)
        plain, controlled = (ec.contrast(first, second, seed=seed, strata=own) for own in (None, "genre"))
        changed, words = planted(first, second, seed)
        hits = (ec.contrast(first, changed, seed=seed, strata="genre").table.q.reindex(words) < LEVEL).sum()
        named = plain.confounder and plain.confounder.strata
        yield [
            seed,
            len(plain.tested),
            plain.found,
            named,
            controlled.found,
            f"{(controlled.test.p < LEVEL).mean():.1%}",
            hits,
        ]


def intervals(draws: int = 10, words: int = 40) -> Iterator[list[object]]:
    """Random documents get random years and groups, so a true slope is 0, and a point the corpus's."""
    for name, documents in (("movie_reviews", 200), ("reuters", 1000), ("brown", 60)):
        corpus, random = ec.load_corpus(name), np.random.default_rng(0)
        space, owners = ContextSpace.of(corpus, 0, lambda *_: None), corpus.sentence_documents
        units = choose_units(corpus, [corpus], 0 * owners, "document")
        whole = TrendDesign("", [""], None, False, [""], 0 * owners, 0, units, units)
        covered: dict[str, list[bool]] = {"points": [], "slopes": [], "differences": []}
        for _ in range(draws):
            cells = np.full(owners.max() + 1, -1)
            cells[random.permutation(len(cells))[:documents]] = random.integers(6, size=documents)
            design = replace(
                whole,
                periods=list("123"),
                middles=np.arange(3.0),
                groups=list("ab"),
                of_sentence=cells[owners],
            )
            design = replace(
                design,
                point_units=(own := choose_units(corpus, [corpus], cells[owners] // 3, "document")),
                slope_units=own,
            )
            for word, other in random.choice(corpus.vocabulary.words[50:1000], (words, 2)).tolist():
                found, truth = (
                    compute_trend(space, own, corpus, word, {"": Target((other,))}, 0)
                    for own in (design, whole)
                )
                values = truth.table.closeness[0], 0, 0
                for hits, table, value in zip(
                    covered.values(), (found.table, found.slopes, found.slope_tests), values, strict=True
                ):
                    hits += ((table.low <= value) & (value <= table.high))[table.low.notna()].tolist()
        yield [name, documents, *(f"{np.mean(hits):.1%} of {len(hits):,}" for hits in covered.values())]


def options() -> Iterator[list[object]]:
    """The best of three runs of each, taken in turn."""
    addresses = ec.load_corpus("state_union")
    parties = addresses.part("party", "Democratic"), addresses.part("party", "Republican")
    for name, sides, column in (
        ("state_union", parties, "year:decade"),
        ("two genres", mixed_genres(0), "genre"),
    ):
        ways: list[dict[str, Any]] = [{}, {"strata": column}, {"words": sides[0].vocabulary.words[200:210]}]
        plain, *others = np.min(
            [[_timed(*sides, 0, "auto", **own)[1] for own in ways] for _ in range(3)], axis=0
        )
        tokens = sum(side.token_count for side in sides)
        yield [name, f"{tokens:,}", f"{plain:.2f}", *(f"{own / plain:.2f}×" for own in others)]


def _measured(tokens: int, copies: int) -> list[float]:
    corpus = sample(CORPORA[1], tokens)
    corpus = Corpus.from_texts(texts_of(corpus, corpus.sentence_documents) * copies, split="spaces")
    first, second = random_halves(corpus, 0)
    ec.contrast(first.subset(5000), second.subset(5000), min_count=5)  # imports are not counted
    started = time.perf_counter()
    words = len(ec.contrast(first, second).table)
    seconds = time.perf_counter() - started
    tracemalloc.start()
    ec.contrast(first, second)
    return [corpus.token_count, words, seconds, tracemalloc.get_traced_memory()[1] / 1e6]


def scaling(tokens: int = TOKENS) -> Iterator[list[object]]:
    """Each size in a process of its own. The largest is the one before it, ten times over."""
    before = None
    for size in ((tokens // 10, 1), (tokens, 1), (tokens, 10)):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            count, words, seconds, megabytes = pool.apply(_measured, size)
        ratios = [f"{seconds / before[0]:.1f}×", f"{megabytes / before[1]:.1f}×"] if before else ["", ""]
        yield [f"{count:,}", f"{words:,}", f"{seconds:.1f}", f"{megabytes:.0f}", *ratios]
        before = seconds, megabytes


def main() -> None:
    parts = sys.argv[1:] or ["calibration", "units", "strata", "intervals", "options", "scaling"]
    if "calibration" in parts:
        chance = ["corpus", "tokens", "seed", "seconds", "words", "p < 0.05", "q < 0.05"]
        print_table([*chance, f"planted in the top {TOP}", "planted with q < 0.05"], calibration())
    if "units" in parts:
        found = ["q < 0.05, auto", "q < 0.05, document", "planted with q < 0.05"]
        print_table(["rows", "unit", "units", *found, "time"], dependent_rows())
    if "strata" in parts:
        found = ["q < 0.05, plain", "confounder", "q < 0.05, strata", "p < 0.05, strata"]
        print_table(["seed", "words", *found, "planted with q < 0.05"], strata())
    if "intervals" in parts:
        print_table(["corpus", "documents", "points", "slopes", "differences of slopes"], intervals())
    if "options" in parts:
        print_table(["corpus", "tokens", "seconds", "with strata", "with ten words"], options())
    if "scaling" in parts:
        print_table(["tokens", "words", "seconds", "peak MB", "time", "memory"], scaling())


if __name__ == "__main__":
    main()
