"""Counting and predicting are one idea: the evidence of Levy and Goldberg (2014) and Levy et al. (2015)."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from embedcore.counts.cooccurrence import cooccurrence
from embedcore.errors import Unsuited
from embedcore.evaluation import intrinsic
from embedcore.evaluation.intervals import RESAMPLES, Difference
from embedcore.messages import msg_n
from embedcore.methods.base import Plan
from embedcore.methods.registry import make_plan
from embedcore.methods.train import execute
from embedcore.text.corpus import Corpus
from embedcore.vectors.vectors import Vectors

MAX_PAIRS = 3000
MIN_RATED = 40
# Each family's first trial is its textbook form, with no tuning at all.
TEXTBOOK: dict[str, dict[str, Any]] = {
    "svd": {"window": 2, "smoothing": 1.0, "exponent": 1.0, "weighting": "flat"},
    "skipgram": {"window": 2, "negatives": 5, "lr": 0.025, "output": "v"},
    "glove": {"window": 2, "x_max": 100.0, "output": "v"},
}
GRIDS: dict[str, dict[str, tuple[Any, ...]]] = {
    "svd": {
        "window": (2, 5, 10),
        "smoothing": (1.0, 0.75),
        "exponent": (0.0, 0.5),
        "weighting": ("flat", "linear"),
    },
    "skipgram": {"window": (2, 5, 10), "negatives": (2, 5), "lr": (0.04, 0.08), "output": ("v", "sum")},
    "glove": {"window": (2, 5, 10), "x_max": (10.0, 30.0), "output": ("v", "sum")},
}


@dataclass(frozen=True, eq=False)
class PmiFit:
    pairs: list[tuple[str, str]]
    shifted_pmi: np.ndarray
    dots: np.ndarray
    correlation: float  # Pearson's, over every pair counted often enough, not just those listed
    measured: int  # how many those are
    min_count: int


def dots_against_pmi(corpus: Corpus, vectors: Vectors) -> PmiFit:
    """Trained u_o . v_c beside the value that would minimise the loss: ln P(o|c) / P_noise(o) - ln k."""
    origin, settings = vectors.origin, vectors.origin.settings
    if origin.method != "skipgram" or settings["loss"] != "negative" or settings["positional"]:
        raise Unsuited(
            "Shifted PMI is the optimum only of standard skip-gram with negative sampling. Choose such a run."
        )
    assert origin.centre is not None and origin.outside is not None
    vocabulary = corpus.vocabulary.at_least(settings["min_count"])
    # Count what training saw: subsampled text, under a window that shrinks at random.
    keep = np.pad(
        vocabulary.keep_probabilities(settings["subsample"]), (0, len(corpus.vocabulary) - len(vocabulary))
    )
    kept = np.flatnonzero(
        np.random.default_rng(0).random(corpus.token_count, np.float32)
        < keep.astype(np.float32)[corpus.tokens]
    )
    seen = Corpus(corpus.tokens[kept], np.searchsorted(kept, corpus.offsets), corpus.vocabulary)
    counts = cooccurrence(seen, len(vocabulary), settings["window"], "linear").tocoo()
    min_count = 10 if np.count_nonzero(counts.data >= 10) >= 500 else 1  # a rare pair's PMI is mostly luck
    often = np.flatnonzero(counts.data >= min_count)
    often = np.random.default_rng(0).permutation(often)[:100_000]
    c, o = counts.row[often], counts.col[often]
    conditional = counts.data[often] / counts.sum(axis=1)[c]
    pmi = np.log(conditional / vocabulary.noise_distribution()[o] / settings["negatives"])
    parts = np.array_split(np.arange(len(often)), 100)
    dots = np.concatenate([np.einsum("ij,ij->i", origin.centre[c[i]], origin.outside[o[i]]) for i in parts])
    if len(often) < 4 or np.ptp(pmi) < 1e-9 or np.ptp(dots) == 0:
        raise Unsuited("This corpus has too few distinct word pairs to compute a correlation.")
    pairs = [
        (vocabulary.words[i], vocabulary.words[j]) for i, j in zip(c[:MAX_PAIRS], o[:MAX_PAIRS], strict=True)
    ]
    return PmiFit(
        pairs, pmi[:MAX_PAIRS], dots[:MAX_PAIRS], float(np.corrcoef(pmi, dots)[0, 1]), len(often), min_count
    )


@dataclass(frozen=True, eq=False)
class Trial:
    method: str
    settings: dict[str, Any]
    tuning: float  # mean Spearman's ρ on one half of WordSim-353 and of SimLex-999
    held_out: float  # on the other halves
    seconds: float
    answers: list[np.ndarray]  # for each benchmark's held-out half, (2, pairs): cosines, and ratings


def search_plans(corpus: Corpus, trials: int, with_glove: bool = False) -> list[Plan]:
    """The same number of trials for each family: its textbook form, then draws from its grid."""
    plans = []
    for method, grid in GRIDS.items():
        if method == "glove" and not with_glove:
            continue
        points = [dict(zip(grid, values, strict=True)) for values in itertools.product(*grid.values())]
        drawn = [points[i] for i in np.random.default_rng(0).permutation(len(points))[: trials - 1]]
        plans += [make_plan(corpus, method, {"threads": 1} | given) for given in (TEXTBOOK[method], *drawn)]
    return plans


def search(plans: list[Plan], report: Callable[[float], None] = lambda fraction: None) -> list[Trial]:
    halves = pair_halves(plans[0])
    trials: list[Trial] = []
    for plan in plans:
        report(len(trials) / len(plans))
        vectors = execute(plan, lambda progress: report((len(trials) + progress.fraction) / len(plans)))
        answers = [[_answers(vectors, pairs) for pairs in half] for half in halves]
        tuning, held_out = (float(np.mean([intrinsic.spearman(*both) for both in half])) for half in answers)
        searched = {name: plan.used_settings[name] for name in GRIDS[plan.method]}
        trials.append(Trial(plan.method, searched, tuning, held_out, vectors.origin.seconds or 0, answers[1]))
    return trials


def _answers(vectors: Vectors, pairs: list[intrinsic.Pair]) -> np.ndarray:
    return np.array([intrinsic.pair_cosines(vectors, pairs), [rating for _, _, rating in pairs]])


def held_out_gap(first: Trial, second: Trial) -> Difference:
    """The first's held-out score minus the second's. Each benchmark's pairs are resampled apart."""
    sizes = [answers.shape[1] for answers in first.answers]

    def score(trial: Trial, draws: list[np.ndarray]) -> np.ndarray:
        rhos = [intrinsic.spearman(*both[:, drawn]) for both, drawn in zip(trial.answers, draws, strict=True)]
        return np.mean(rhos, axis=0)

    rng = np.random.default_rng(0)
    draws = [rng.integers(size, size=(RESAMPLES, size)) for size in sizes]
    low, high = np.nanpercentile(score(first, draws) - score(second, draws), [2.5, 97.5])
    return Difference(first.held_out - second.held_out, float(low), float(high))


@dataclass(frozen=True, eq=False)
class SearchComparison:
    """The families' trials, in the order of GRIDS. The first two gaps are skip-gram's minus SVD's."""

    trials: list[Trial]
    textbook: list[Trial]
    best: list[Trial]  # on the tuning half
    textbook_gap: Difference
    best_gap: Difference
    glove_gaps: tuple[Difference, ...] = ()  # if it took part: its best minus that of counts, and skip-gram's


def compare_trials(trials: list[Trial]) -> SearchComparison:
    families = [[trial for trial in trials if trial.method == method] for method in GRIDS]
    families = [family for family in families if family]
    textbook = [family[0] for family in families]
    best = [max(family, key=lambda trial: trial.tuning) for family in families]
    untuned, tuned = (held_out_gap(skipgram, counts) for counts, skipgram, *_ in (textbook, best))
    of_glove = tuple(held_out_gap(glove, other) for glove in best[2:] for other in best[:2])
    return SearchComparison(trials, textbook, best, untuned, tuned, of_glove)


def pair_halves(plan: Plan) -> list[list[list[intrinsic.Pair]]]:
    known, shuffled = plan.vocabulary.index, []
    for name, label in intrinsic.SIMILARITY_SETS.items():
        pairs = [
            pair
            for pair in intrinsic.builtin_pairs(name)
            if pair[0].lower() in known and pair[1].lower() in known
        ]
        if len(pairs) < MIN_RATED:
            raise Unsuited(
                msg_n(
                    "{corpus} covers {count} pair of {benchmark}; tuning needs {needed}. Use a larger "
                    "corpus, in English.",
                    "{corpus} covers {count} pairs of {benchmark}; tuning needs {needed}. Use a larger "
                    "corpus, in English.",
                    len(pairs),
                    corpus=plan.corpus.name,
                    benchmark=label,
                    needed=MIN_RATED,
                )
            )
        shuffled.append([pairs[i] for i in np.random.default_rng(0).permutation(len(pairs))])
    return [[pairs[half::2] for pairs in shuffled] for half in (0, 1)]
