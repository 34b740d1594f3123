"""Jobs for the Explore page: sentence search, and stability under resampling."""

import numpy as np

from embedcore.context.occurrences import find_use
from embedcore.counts.retrieval import SearchResult, averager_of, search
from embedcore.errors import InputError
from embedcore.evaluation import stability
from embedcore.evaluation.stability import Retraining, Stability, neighbour_stability
from embedcore.evaluation.units.selection import Units, units_cost
from embedcore.messages import msg, sentences
from embedcore.methods.base import Plan
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.resources.limits import format_bytes, limits
from embedcore.text.corpus import Corpus, original_sentences, sentences_with
from embedcore.vectors.text_vectors import TextAverager
from embedcore.vectors.vectors import Vectors
from embedui.frame.awaiting import await_result
from embedui.jobs import costs
from embedui.jobs.costs import originals_cost
from embedui.jobs.request import Request, current_job, job
from embedui.session import runs

LISTED = 6  # hits on a page
CHECKED_SENTENCES = 200

find_units = job(
    msg("Choosing the independent unit"),
    cost=lambda corpus, *_: originals_cost(corpus).then(units_cost(corpus)),
)(stability.units_of)


@job(msg("Finding sentences"))
def find_compounds(corpus: Corpus, hyphenated: list[str]) -> list[str]:
    """Those that the corpus writes with their hyphens, such as well-known."""

    def is_written(word: str) -> bool:
        lines = original_sentences(corpus, sentences_with(corpus, [word])[:CHECKED_SENTENCES])
        return any(find_use(line.sentence, word) for line in lines)

    return list(filter(is_written, hyphenated))


def _averager_cost(corpus: Corpus, vectors: Vectors) -> Cost:
    subwords = vectors.origin.subwords
    assert subwords
    rare = corpus.vocabulary.words[len(vectors) :]
    ngrams = sum(map(len, rare)) * (subwords.longest - subwords.shortest + 1)
    return NEGLIGIBLE.plus(ngrams / 1e6, 40 * ngrams + 8 * len(rare) * vectors.dim)


_build_averager = job(msg("Building vectors for rare words"), cost=_averager_cost)(averager_of)


@job(
    msg("Searching the corpus"),
    cost=lambda corpus, vectors, *_: costs.search_cost(corpus, vectors),
    key=lambda corpus, vectors, query, page, averager: (corpus, vectors, query, page),
)
def _search(
    corpus: Corpus, vectors: Vectors, query: str, page: int, averager: TextAverager | None
) -> tuple[SearchResult, dict[int, tuple[str, str]]]:
    """With each listed sentence as it was written, and its source."""
    result = search(corpus, vectors, query, LISTED, averager, (page - 1) * LISTED)
    numbers = sorted({number for number, _ in result.by_keyword + result.by_meaning + result.missed})
    lines = original_sentences(corpus, np.array(numbers, int))
    return result, {number: (line.sentence, line.source) for number, line in zip(numbers, lines, strict=True)}


def need_search(
    corpus: Corpus, vectors: Vectors, query: str, page: int
) -> tuple[SearchResult, dict[int, tuple[str, str]]]:
    """With subwords, the vectors of the corpus's rare words are built once for all queries."""
    averager = await_result(_build_averager(corpus, vectors)) if vectors.origin.subwords else None
    return await_result(_search(corpus, vectors, query, page, averager))


@job(
    msg("Retraining on bootstrap samples"),
    cost=stability.retraining_cost,
    key=lambda plan, vectors, units, rounds: (
        plan,
        plan.corpus,
        vectors.digest,
        units.asked,
        units.is_running,
        rounds,
    ),
)
def retrain(plan: Plan, vectors: Vectors, units: Units, rounds: int) -> list[Retraining]:
    runs.require_within_limits(plan)
    running = current_job()

    def report(done: float) -> None:
        running.report(done / rounds, msg("{done} of {rounds} done", done=int(done), rounds=rounds))

    return stability.retrain(plan, vectors.words, units, rounds, report)


def allowed_seconds(retraining: Request[list[Retraining]], vectors: Vectors, rounds: int) -> float:
    """Its estimated time, or a refusal before the click. The result must fit in memory beside its run."""
    (cost := retraining.estimate()).require_allowed()
    if (held := stability.held_bytes(vectors, rounds)) > (room := limits().results_bytes // 2):
        cause = msg(
            "These retrainings would need {size} of memory, and the limit is {limit}.",
            size=format_bytes(held),
            limit=format_bytes(room),
        )
        raise InputError(sentences(cause, stability.FEWER))
    return cost.seconds


@job(
    msg("Counting the stable neighbours"),
    cost=lambda vectors, key, retrainings, *_: costs.input_cost(retrainings[0], copies=2),
    key=lambda vectors, key, retrainings, *rest: (key, *rest),
)
def measure_stability(
    vectors: Vectors, key: str, retrainings: list[Retraining], word: str, other: str, k: int
) -> Stability:
    """`key` is that of the retrainings' request."""
    return neighbour_stability(vectors, retrainings, word, other, k)
