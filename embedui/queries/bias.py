"""Jobs for the Bias page: association tests, debiasing, what remains, and tracing an effect to documents."""

from collections.abc import Sequence

from embedcore.bias import association, comparison, debiasing, remainder, retraining, sources
from embedcore.bias.catalogue import Pair
from embedcore.bias.comparison import WeatComparison
from embedcore.bias.debiasing import Debiasing
from embedcore.bias.retraining import SourcesCheck
from embedcore.bias.sources import Sources
from embedcore.messages import msg
from embedcore.methods.base import Plan
from embedcore.resources.cost import Cost
from embedcore.text.corpus import Corpus, original_sentences
from embedcore.text.originals import OriginalSentence
from embedcore.vectors.vectors import Vectors
from embedui.jobs.costs import originals_cost
from embedui.jobs.request import Request, current_job, job
from embedui.session import runs

Lists = Sequence[Sequence[str]]
PERMUTING = msg("Permuting the words")
MAX_SENTENCES = 50  # of one document

run_weat = job(
    PERMUTING,
    cost=lambda vectors, lists, permutations=None, seed=0: association.association_cost(
        vectors, lists, permutations
    ),
)(association.association_test)


def _comparing_cost(names: Sequence[str], models: Sequence[Vectors], lists: Lists, *_: object) -> Cost:
    first, *others = (association.association_cost(vectors, lists) for vectors in models)
    return first.then(*others)


compare_weat = job(PERMUTING, cost=_comparing_cost)(comparison.compare)
plan_debiasing = job(msg("Finding the bias direction"))(Debiasing.of)


@job(msg("Debiasing"), cost=lambda vectors, *_: debiasing.debiasing_cost(vectors))
def debias(vectors: Vectors, pairs: list[Pair], keep: list[str], equalise: list[Pair]) -> Vectors:
    return Debiasing.of(vectors, pairs, keep, equalise).applied(vectors)


measure_remainder = job(
    msg("Clustering the most biased words"),
    cost=lambda before, after, pairs, keep, each, *_: remainder.remainder_cost(before, each),
)(remainder.measure_remainder)

trace_sources = job(
    msg("Tracing the effect to documents"),
    cost=lambda corpus, lists, unit, towards, window, least: originals_cost(corpus).then(
        sources.tracing_cost(corpus, lists, window)
    ),
)(sources.trace_sources)


@job(
    msg("Finding sentences"),
    cost=lambda corpus, *_: originals_cost(corpus),
    key=lambda corpus, key, found, unit: (key, unit),
)
def sentences_of(corpus: Corpus, key: str, found: Sources, unit: int) -> list[tuple[float, OriginalSentence]]:
    """One document's sentences with their parts, largest first. `key` is that of the tracing's request."""
    numbers = found.sentences_of(unit)[:MAX_SENTENCES]
    return list(zip(found.sentence_parts[numbers].tolist(), original_sentences(corpus, numbers), strict=True))


@job(
    msg("Training with other seeds"),
    cost=lambda plan, vectors, lists, rounds: retraining.retraining_cost(plan, rounds - 1),
)
def across_seeds(plan: Plan, vectors: Vectors, lists: Lists, rounds: int) -> WeatComparison:
    runs.require_within_limits(plan)
    return retraining.across_seeds(plan, lists, rounds, current_job().report, vectors)


@job(
    msg("Training without the documents"),
    cost=lambda plan, vectors, key, found, top, rounds: retraining.retraining_cost(plan, 2 * rounds),
    key=lambda plan, vectors, key, found, *rest: (plan, vectors, key, *rest),
)
def check_sources(
    plan: Plan, vectors: Vectors, key: str, found: Sources, top: int, rounds: int
) -> SourcesCheck:
    runs.require_within_limits(plan)
    return retraining.retrain_without(plan, found, top, rounds, current_job().report, vectors)


def allowed_seconds(request: Request) -> float:
    """Its estimated time, or a refusal before the click."""
    (cost := request.estimate()).require_allowed()
    return cost.seconds
