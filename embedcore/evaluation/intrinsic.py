"""Intrinsic evaluation: agreement with human ratings of word pairs, and analogies."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from embedcore.display import notebook_table
from embedcore.errors import unknown_choice
from embedcore.evaluation.benchmark_files import Question
from embedcore.evaluation.benchmarks import (
    BENCHMARKS,
    Frame,
    Pair,
    Sections,
    about_language,
    benchmarks_for,
    builtin_analogies,
    builtin_pairs,
    given_analogies,
    given_pairs,
    is_other_language,
)
from embedcore.evaluation.intervals import RESAMPLES, Difference, paired_bootstrap, wilson
from embedcore.io import Source
from embedcore.io.source import warn
from embedcore.messages import msg
from embedcore.vectors.row_order import may_end_in_common_words
from embedcore.vectors.spellings import rows_in_any_case
from embedcore.vectors.vectors import (
    ANALOGY_RULES,
    VECTORS,
    Vectors,
    analogy_scores,
    has_direction,
    unit_rows_of,
)
from embedcore.vectors.word_table import Matrix, dense

SIMILARITY_SETS = {"wordsim353": "WordSim-353", "simlex999": "SimLex-999"}
MIN_PAIRS = 5
ENOUGH_PAIRS = 30  # with fewer, a bootstrap is too sure of itself to conclude anything from
ANALOGY_CANDIDATES = 300_000  # the most frequent words, as in gensim
MAX_COSINES = 8_000_000
PAIRS_AT_ONCE = 50  # a frequent word's sparse row is long, and may be in every pair
ALL_TIE = msg(
    "no two words share a dimension, as with one-hot vectors, so every cosine is 0 and nothing is ranked"
)


class Score(TypedDict):
    """The result on one benchmark.

    Attributes:
        score: Spearman's ρ or an accuracy, or None if it is undefined.
        covered: The items that were scored.
        built: Of those, the items with a word whose vector was built from n-grams.
        total: The items in the benchmark.
        interval: The 95% interval: by bootstrap for ρ, and Wilson's for an accuracy.
        reason: Why the score is None, as a clause that can follow a colon.
    """

    score: float | None
    covered: int
    built: int
    total: int
    interval: tuple[float, float] | None
    reason: str | None


def undefined(covered: int, total: int, reason: str, built: int = 0) -> Score:
    return Score(score=None, covered=covered, built=built, total=total, interval=None, reason=reason)


def covers(vectors: Vectors, pair: Pair) -> bool:
    return has_direction(vectors, pair[0]) and has_direction(vectors, pair[1])


def covered_pairs(pairs: Iterable[Pair], models: Sequence[Vectors]) -> list[Pair]:
    return [pair for pair in pairs if all(covers(model, pair) for model in models)]


def pair_cosines(vectors: Vectors, pairs: Sequence[Pair]) -> np.ndarray:
    cosines = np.zeros(len(pairs))
    for start in range(0, len(pairs), PAIRS_AT_ONCE):
        some = pairs[start : start + PAIRS_AT_ONCE]
        first = unit_rows_of(vectors, [word for word, _, _ in some])
        second = unit_rows_of(vectors, [word for _, word, _ in some])
        cosines[start : start + len(some)] = (first * second).sum(axis=1)
    return cosines


def spearman(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Spearman's ρ along the last axis; NaN where one side is constant."""
    from scipy.stats import rankdata  # scipy.stats takes half a second to import

    a, b = (rankdata(values, axis=-1) - (values.shape[-1] + 1) / 2 for values in (first, second))
    with np.errstate(invalid="ignore"):
        return (a * b).sum(-1) / np.sqrt((a * a).sum(-1) * (b * b).sum(-1))


def largest_rank_errors(predicted: np.ndarray, ratings: np.ndarray) -> np.ndarray:
    """The places of the pairs whose two ranks differ, the widest gap first. Equal values share a rank."""
    from scipy.stats import rankdata

    gaps = np.abs(rankdata(predicted) - rankdata(ratings))
    return np.argsort(-gaps, kind="stable")[: np.count_nonzero(gaps)]


def _too_few_pairs(known: int, total: int) -> str:
    if total < MIN_PAIRS:
        return msg(
            "a rank correlation needs {needed} pairs, and the list has {total}", needed=MIN_PAIRS, total=total
        )
    return msg(
        "the vocabulary covers only {known} of {total:,} pairs, and a rank correlation needs {needed}",
        known=known,
        total=total,
        needed=MIN_PAIRS,
    )


def score_ratings(predicted: np.ndarray, ratings: np.ndarray, total: int) -> Score:
    covered = len(ratings)
    if covered < MIN_PAIRS:
        return undefined(covered, total, _too_few_pairs(covered, total))
    if np.ptp(ratings) == 0:
        reason = msg("every pair scored has the same human rating, so there is no order to match")
        return undefined(covered, total, reason)
    if np.ptp(predicted) < 1e-6:
        reason = msg("every pair scored has the same cosine, so the vectors give no order")
        return undefined(covered, total, reason)
    rng = np.random.default_rng(0)
    draws = (rng.integers(covered, size=(RESAMPLES // 20, covered)) for _ in range(20))
    low, high = np.nanpercentile([spearman(predicted[d], ratings[d]) for d in draws], [2.5, 97.5])
    rho = float(spearman(predicted, ratings))
    interval = (float(low), float(high))
    return Score(score=rho, covered=covered, built=0, total=total, interval=interval, reason=None)


def rho_difference(first: np.ndarray, second: np.ndarray, ratings: np.ndarray) -> Difference:
    """The difference in Spearman's ρ between two sets of predictions for the same rated pairs."""
    return paired_bootstrap(
        lambda d: spearman(first[d], ratings[d]) - spearman(second[d], ratings[d]), len(ratings)
    )


def score_pairs(vectors: Vectors, pairs: Sequence[Pair], others: Sequence[Vectors] = ()) -> Score:
    """Spearman's ρ between cosine and rating, on the pairs that `others` cover too."""
    covered = covered_pairs(pairs, [vectors, *others])
    score = _score_covered(vectors, covered, pairs)
    score["built"] = sum(first not in vectors or second not in vectors for first, second, _ in covered)
    return score


def _score_covered(vectors: Vectors, covered: Sequence[Pair], pairs: Sequence[Pair]) -> Score:
    if vectors.is_orthogonal:
        return undefined(len(covered), len(pairs), ALL_TIE)
    if len(covered) < MIN_PAIRS:
        known = len(covered_pairs(pairs, [vectors]))
        if known < MIN_PAIRS:
            return undefined(len(covered), len(pairs), _too_few_pairs(known, len(pairs)))
        reason = msg(
            "it covers {known:,} of {total:,} pairs, but the models have only {common} in common, and a rank "
            "correlation needs {needed}",
            known=known,
            total=len(pairs),
            common=len(covered),
            needed=MIN_PAIRS,
        )
        return undefined(len(covered), len(pairs), reason)
    return score_ratings(pair_cosines(vectors, covered), np.array([pair[2] for pair in covered]), len(pairs))


@dataclass(frozen=True, eq=False)
class AnalogyAnswers:
    """A model's answers to the analogy questions that it covers."""

    sections: Sections
    asked: list[tuple[str, Question]]  # with the name of its section
    given: list[str]
    correct: np.ndarray
    built: np.ndarray  # for each question, whether a query word was built from n-grams
    reason: str | None  # why nothing could be answered
    known: Mapping[str, int]  # the questions of each section that it covers, whatever other models do

    def score(self, section: str | None = None) -> Score:
        total = sum(len(questions) for name, questions in self.sections.items() if section in (None, name))
        chosen = np.array([section in (None, name) for name, _ in self.asked], dtype=bool)
        covered = int(chosen.sum())
        if not covered:
            known = sum(count for name, count in self.known.items() if section in (None, name))
            return undefined(0, total, _no_questions(known, total))
        built = int(self.built[chosen].sum())
        if self.reason:
            return undefined(covered, total, self.reason, built)
        right = int(self.correct[chosen].sum())
        interval = wilson(right, covered)
        return Score(
            score=right / covered, covered=covered, built=built, total=total, interval=interval, reason=None
        )


def _no_questions(known: int, total: int) -> str:
    if not known:
        return msg("no question has all four of its words in the vocabulary")
    return msg(
        "it covers {known:,} of {total:,} questions, but the models have none in common",
        known=known,
        total=total,
    )


def analogy_candidates(vectors: Vectors) -> int:
    """How many of the first words may be an answer. The rest are left out only if they are the rarest."""
    if len(vectors) <= ANALOGY_CANDIDATES or may_end_in_common_words(vectors):
        return len(vectors)
    return ANALOGY_CANDIDATES


def _spellings(vectors: Vectors, word: str, candidates: int) -> list[int]:
    """The candidates that differ from the word only in case. As in gensim, the first stands for them all."""
    row = vectors.find(word)
    rows = rows_in_any_case(vectors, word if row is None else vectors.words[row])
    return [row for row in rows if row < candidates and vectors.norms[row]]


def covered_questions(sections: Sections, models: Sequence[Vectors]) -> list[tuple[str, Question]]:
    """The questions, with their sections' names, whose four words are among every model's candidates.

    The three query words may also be built from n-grams. The answer may not, as it could never be given.
    """
    words = {word for questions in sections.values() for question in questions for word in question}
    answers = words
    for model in models:
        candidates = analogy_candidates(model)
        listed = {word for word in words if _spellings(model, word, candidates)}
        answers = answers & listed
        words = listed | {word for word in words - listed if word not in model and model.has_vector(word)}
    return [
        (name, question)
        for name, questions in sections.items()
        for question in questions
        if question[3] in answers and words.issuperset(question)
    ]


def answer_analogies(
    vectors: Vectors, sections: Sections, rule: str = "3cosadd", others: Sequence[Vectors] = ()
) -> AnalogyAnswers:
    """Answer "a is to b as c is to ?" without regard to case, with the three query words left out."""
    if rule not in ANALOGY_RULES:
        raise unknown_choice(msg("analogy rule"), rule, ANALOGY_RULES)
    asked = covered_questions(sections, [vectors, *others])
    known = Counter(name for name, _ in covered_questions(sections, [vectors]))
    if vectors.is_orthogonal or not asked:
        none = np.zeros(len(asked), bool)
        return AnalogyAnswers(sections, asked, [], none, none, ALL_TIE, known)
    words, candidates = {word for _, question in asked for word in question}, analogy_candidates(vectors)
    rows = {word: _spellings(vectors, word, candidates) for word in words}
    questions = [[rows[word] for word in question] for _, question in asked]
    places = {word: place for place, word in enumerate(sorted(rows))}
    unit = unit_rows_of(vectors, [vectors.words[rows[word][0]] if rows[word] else word for word in places])
    queries = np.array([[places[word] for word in question[:3]] for _, question in asked])
    best = _best_answers(vectors, unit, queries, [a + b + c for a, b, c, _ in questions], rule).tolist()
    built = np.array([not all(question) for question in questions])
    correct = np.array([row in question[3] for row, question in zip(best, questions, strict=True)])
    return AnalogyAnswers(sections, asked, [vectors.words[row] for row in best], correct, built, None, known)


def _best_answers(
    vectors: Vectors, unit: Matrix, queries: np.ndarray, excluded: list[list[int]], rule: str
) -> np.ndarray:
    """`queries` are rows of `unit`. They recur, so each one's cosines are computed once for a run of them."""
    candidates = vectors.unit_rows(np.arange(analogy_candidates(vectors)))
    zeros = vectors.zero_rows[vectors.zero_rows < candidates.shape[0]]
    transposed = candidates.T.tocsr() if vectors.is_sparse else candidates.T
    room = max(MAX_COSINES // candidates.shape[0], 3)  # words whose cosines are held at once
    best, start = np.zeros(len(queries), np.intp), 0
    while start < len(queries):
        held: dict[int, int] = {}
        stop = start
        while stop < len(queries) and len(held) + 3 <= room:
            for row in queries[stop].tolist():
                held.setdefault(row, len(held))
            stop += 1
        cosines = dense(unit[list(held)] @ transposed)
        for i in range(start, stop):
            a, b, c = (cosines[held[row]] for row in queries[i].tolist())
            scores = analogy_scores(a, b, c, rule)
            scores[excluded[i]] = scores[zeros] = -np.inf
            best[i] = scores.argmax()
        start = stop
    return best


class Scores(dict[str, Score]):
    """A dict by benchmark, which a notebook shows as a table."""

    def _repr_html_(self) -> str:
        header = ["benchmark", "score", "low", "high", "covered", "total", "reason"]
        rows = [
            [name, s["score"], *(s["interval"] or (None, None)), s["covered"], s["total"], s["reason"]]
            for name, s in self.items()
        ]
        if any(score["built"] for score in self.values()):
            header.insert(5, "built")
            for row, score in zip(rows, self.values(), strict=True):
                row.insert(5, score["built"])
        return notebook_table(msg("Scores, each with the ends of its 95% interval"), header, rows)


def evaluate(
    vectors: Vectors,
    pairs: Iterable[Pair] | Source | Frame | None = None,
    analogies: Sections | Source | None = None,
) -> dict[str, Score]:
    """Score vectors on word similarity and analogies: WordSim-353, SimLex-999 and Google's, and your own.

    Chinese vectors also get the Chinese benchmarks, once those have been downloaded. A warning says when a
    built-in benchmark is in another language than the vectors.

    Args:
        vectors: The vectors to score. A run with n-grams covers unseen words too.
        pairs: Your own (word, word, rating) rows, as a list, a DataFrame or the path of a file.
        analogies: Your own questions, as {section: [(a, b, c, d), ...]} or the path of a file.

    Returns:
        A dict from "wordsim353", "simlex999", "google_analogies", "pairs" and "analogies" to a `Score`,
        itself a dict of `score`, `covered`, `built`, `total`, `interval` and `reason`. The score is
        Spearman's ρ for pairs, and 3CosAdd's accuracy for analogies; a key that ends in "_3cosmul" has
        3CosMul's. An undefined score is None.

    >>> import embedcore as ec
    >>> vectors = ec.Vectors(["cat", "dog", "car"], [[1, 0], [4, 3], [0, 1]])
    >>> pairs = [("cat", "dog", 9), ("dog", "car", 4), ("cat", "car", 1)]
    >>> ec.evaluate(vectors, pairs=pairs)["pairs"]["covered"]
    3
    """
    VECTORS.require(vectors=vectors)
    pair_sets = {name: builtin_pairs(name) for name in (*SIMILARITY_SETS, *benchmarks_for([vectors], False))}
    analogy_sets = {
        name: builtin_analogies(name) for name in ("google_analogies", *benchmarks_for([vectors], True))
    }
    if pairs is not None:
        pair_sets["pairs"] = given_pairs(pairs)
    if analogies is not None:
        analogy_sets["analogies"] = given_analogies(analogies)
    scores = {name: score_pairs(vectors, items) for name, items in pair_sets.items()}
    for name, sections in analogy_sets.items():
        scores[name] = answer_analogies(vectors, sections, "3cosadd").score()
        scores[f"{name}_3cosmul"] = answer_analogies(vectors, sections, "3cosmul").score()
    foreign = [name for name in scores if name in BENCHMARKS and is_other_language(vectors, name)]
    has_others = len(foreign) < len(pair_sets) + len(analogy_sets)
    # An undefined score beside those in the right language misleads nobody.
    if named := [name for name in foreign if scores[name]["score"] is not None or not has_others]:
        warn(about_language(msg("these vectors"), [BENCHMARKS[name].label for name in named]))
    return Scores(scores)
