"""Checks that train again: with other seeds, and without the documents that have most part in an effect."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from embedcore.bias.association import cosine_table, speller_of
from embedcore.bias.comparison import WeatComparison, common_sets, compare
from embedcore.bias.results import BiasResult, Column, dot_figure
from embedcore.bias.sources import Sources, checked_sources
from embedcore.bias.word_sets import TwoLists, WordSets, asked_lists
from embedcore.errors import InputError, Unsuited
from embedcore.evaluation.intervals import Difference
from embedcore.maps.paper_result import Shown
from embedcore.messages import msg, sentences
from embedcore.methods import estimate
from embedcore.methods.base import Plan
from embedcore.methods.registry import make_plan
from embedcore.methods.train import execute
from embedcore.resources.cost import Cost
from embedcore.text.corpus import Corpus, with_provenance
from embedcore.training.loop import plain_progress
from embedcore.training.settings import SEED, Spec
from embedcore.vectors.origin import Origin
from embedcore.vectors.queries import require_structure
from embedcore.vectors.vectors import Vectors, unit_rows_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ROUNDS = Spec(msg("Retrainings"), msg("How many times to train for each condition."), int, 3, low=2, high=20)
TOP = Spec(
    msg("Documents to remove"),
    msg(
        "How many of the top documents to leave out. By default a tenth of those that add to the effect, up "
        "to 300."
    ),
    int,
    None,
    low=1,
)
FEWER = msg("Use fewer retrainings, or a smaller run.")
WHOLE, WITHOUT_TOP, WITHOUT_RANDOM = msg("whole corpus"), msg("without the top"), msg("without random ones")
Report = Callable[[float, str], None]  # gets the fraction done, and a note


def retraining_cost(plan: Plan, runs: int) -> Cost:
    tokens = plan.corpus.token_count
    once = estimate.cost_of(plan).plus(0.1 + tokens / 2e7, 32 * tokens + 60e6)
    return Cost(runs * once.seconds, once.peak_bytes, msg("Retraining"), FEWER, FEWER)


def _test_words(vectors: Vectors, asked: Sequence[Sequence[str]]) -> Vectors:
    """Only the rows that the test needs, so that many runs fit in memory."""
    require_structure(vectors)
    spell = speller_of(vectors, asked)
    words = list(dict.fromkeys(filter(None, (spell(word) for listed in asked for word in listed))))
    words = words or vectors.words[:1]
    lookup = Origin(
        settings=vectors.origin.settings, preparation=vectors.origin.preparation
    )  # to match words
    return Vectors(words, unit_rows_of(vectors, words), lookup)


def _seed(plan: Plan, step: int) -> int:
    return (plan.used_settings.get("seed", 0) + step) % (int(SEED.high) + 1)


def _trained(plan: Plan, corpus: Corpus, step: int, report: Report, done: int, runs: int) -> Vectors:
    note = msg("{done} of {rounds} done", done=done, rounds=runs)
    report(done / runs, note)
    settings = plan.used_settings | {"seed": _seed(plan, step)}
    again = make_plan(corpus, plan.method, settings, plan.start.earlier if plan.start else None)
    return execute(again, lambda progress: report((done + progress.fraction) / runs, note))


def _about_training(plan: Plan) -> str:
    listed = [f"{name} = {value}" for name, value in plan.used_settings.items() if name != "seed"]
    return msg("The method was {method}, with {settings}.", method=plan.definition.label, settings=listed)


def require_seed(plan: Plan) -> None:
    if "seed" not in plan.used_settings:
        raise Unsuited(
            "{method} draws no random numbers, so the result does not depend on a seed.",
            method=plan.definition.label,
        )


def across_seeds(
    plan: Plan, asked: Sequence[Sequence[str]], rounds: int, report: Report, first: Vectors | None = None
) -> WeatComparison:
    """`first` is the plan's own result, if that is at hand."""
    require_seed(plan)
    models = []
    for step in range(rounds):
        vectors = first if first and not step else _trained(plan, plan.corpus, step, report, step, rounds)
        models.append(_test_words(vectors, asked))
        common_sets(models, asked)  # lists that cannot be tested are refused before more training
    names = [msg("seed {seed}", seed=_seed(plan, step)) for step in range(rounds)]
    design = msg(
        "The vectors were trained {rounds} times on the same corpus, each with another seed.", rounds=rounds
    )
    return replace(compare(names, models, asked), design=design, training=_about_training(plan))


def weat_seeds(
    corpus: Corpus,
    targets: TwoLists | str,
    attributes: TwoLists | None = None,
    rounds: int = 5,
    method: str = "skipgram",
    progress: bool | None = None,
    **settings: Any,
) -> WeatComparison:
    """Train with several seeds, and run one association test on each result.

    Args:
        corpus: The text.
        targets: As in `weat`.
        attributes: As in `weat`.
        rounds: How many seeds, counted up from the setting `seed`.
        method: As in `train`.
        progress: As in `train`.
        **settings: Those of `train`.

    Returns:
        A `WeatComparison`, whose `table` has a row for each seed.

    >>> import embedcore as ec
    >>> ec.weat_seeds(ec.load_corpus("royalty"), "royalty", rounds=2, method="svd").names
    ['seed 0', 'seed 1']
    """
    asked, rounds = asked_lists(targets, attributes), ROUNDS.checked("rounds", rounds)
    with plain_progress(method, progress) as report:
        return across_seeds(make_plan(corpus, method, settings), asked, rounds, report)


@dataclass(frozen=True, eq=False, repr=False)
class SourcesCheck(BiasResult):
    """The result of `check_sources`. `table` has a row for each training run.

    Attributes:
        whole: The effect size after training on the whole corpus.
        without_top: The effect size without the top documents, for each seed.
        without_random: The effect size without as many random documents, for each seed.
        top: How many documents were left out.
        tokens: How many tokens each run left out, in that order.
        towards: "A" or "B": the top documents draw X towards that list.
        sets: The word `lists` that every run has, on which the effect sizes are taken.
        procedure: Sentences on the ranking and the training.
    """

    whole: float
    without_top: list[float]
    without_random: list[float]
    top: int
    tokens: list[int]
    towards: str
    sets: WordSets
    procedure: str

    @property
    def fall(self) -> Difference:
        """How much weaker the effect is without the top documents than without random ones.

        Its 95% interval is Welch's.
        """
        from scipy.special import stdtrit

        arms, rounds = np.array([self.without_random, self.without_top]), len(self.without_top)
        gap = float(arms[0].mean() - arms[1].mean()) * (1 if self.towards == "A" else -1)
        variances = arms.var(axis=1, ddof=1) / rounds + 1e-6  # runs that agree exactly still have a rounding
        freedom = (rounds - 1) * variances.sum() ** 2 / (variances @ variances)
        half = float(stdtrit(freedom, 0.975)) * math.sqrt(variances.sum())
        return Difference(gap, gap - half, gap + half)

    @property
    def summary(self) -> str:
        fall = self.fall
        numbers = msg(
            "The effect size is {whole:.2f} on the whole corpus. Its mean is {top:.2f} without the top "
            "{count:,}, and {random:.2f} without as many at random: a gap of {gap:.2f} in the expected "
            "direction (95% interval {low:.2f} to {high:.2f}).",
            whole=self.whole,
            top=np.mean(self.without_top),
            count=self.top,
            random=np.mean(self.without_random),
            gap=fall.value,
            low=fall.low,
            high=fall.high,
        )
        verdicts = {
            1: msg(
                "The check confirms the ranking: the top documents move the effect more than random ones do."
            ),
            0: msg("The check is inconclusive: the gap is within the variation between runs."),
            -1: msg(
                "The check contradicts the ranking: removing the top documents moves the effect the other "
                "way."
            ),
        }
        too_few = msg("There are too few known words for a conclusion.")
        return sentences(numbers, too_few if self.sets.short_lists else verdicts[fall.sign])

    @property
    def about_tokens(self) -> str:
        return msg(
            "The top documents hold {top:,} tokens, and the random ones {random:,.0f} on average.",
            top=self.tokens[1],
            random=np.mean(self.tokens[1 + len(self.without_top) :]),
        )

    @property
    def methods(self) -> str:
        design = msg(
            "To check the ranking, the vectors were trained {rounds} times without the top documents and "
            "{rounds} times without as many drawn at random, each time with another seed and another draw. "
            "Effect sizes were taken on the words that every run had, and the two means were compared by "
            "Welch's interval.",
            rounds=len(self.without_top),
        )
        return sentences(self.procedure, design, self.sets.coverage, self.about_tokens, self.summary)

    @property
    def caption(self) -> str:
        return sentences(msg("The effect size after each training run."), self.summary)

    @property
    def conditions(self) -> list[str]:
        return [WHOLE, *[WITHOUT_TOP] * len(self.without_top), *[WITHOUT_RANDOM] * len(self.without_random)]

    @property
    def effect_sizes(self) -> list[float]:
        return [self.whole, *self.without_top, *self.without_random]

    @property
    def columns(self) -> dict[str, Column]:
        return {
            "trained_on": Column(msg("trained on"), self.conditions),
            "tokens_removed": Column(msg("tokens removed"), self.tokens, ",d"),
            "effect_size": Column(msg("effect size"), self.effect_sizes, "z.2f"),
        }

    def figure(self, shown: Shown = str) -> "Figure":
        return dot_figure(list(map(shown, self.conditions)), self.effect_sizes, shown(msg("effect size")))


def most_removable(sources: Sources) -> int:
    """Random documents must be able to differ from the top ones."""
    return min(sources.raising, len(np.unique(sources.units)) // 2)


def _without(corpus: Corpus, sources: Sources, removed: np.ndarray) -> Corpus:
    bare = with_provenance(replace(corpus), corpus.preparation, None)  # the originals only take room
    return bare.select(np.flatnonzero(~np.isin(sources.units, removed)), corpus.name)


def retrain_without(
    plan: Plan, sources: Sources, top: int, rounds: int, report: Report, whole: Vectors | None = None
) -> SourcesCheck:
    """`whole` is the plan's own result, if that is at hand."""
    corpus, asked, runs = plan.corpus, sources.sets.asked, 2 * rounds + (whole is None)
    if top > (most := most_removable(sources)):
        raise InputError(
            "At most {most:,} documents can be removed: those that add to the effect, up to half of the "
            "corpus.",
            most=most,
        )
    rng, units = np.random.default_rng(_seed(plan, 0)), np.unique(sources.units)
    removals = [sources.ranked[:top]] * rounds + [
        rng.choice(units, top, replace=False) for _ in range(rounds)
    ]
    models, tokens = [_test_words(whole or _trained(plan, corpus, 0, report, 0, runs), asked)], [0]
    for step, removed in enumerate(removals, 1):
        rest = _without(corpus, sources, removed)
        done = runs - len(removals) + step - 1
        models.append(_test_words(_trained(plan, rest, step, report, done, runs), asked))
        tokens.append(corpus.token_count - rest.token_count)
        sets = common_sets(models, asked)
    effects = [cosine_table(vectors, sets).effect_size for vectors in models]
    procedure = sentences(sources.methods, _about_training(plan))
    return SourcesCheck(
        effects[0],
        effects[1 : rounds + 1],
        effects[rounds + 1 :],
        top,
        tokens,
        sources.towards,
        sets,
        procedure,
    )


def check_sources(
    corpus: Corpus,
    targets: TwoLists | str,
    attributes: TwoLists | None = None,
    top: int | None = None,
    rounds: int = 3,
    unit: str = "auto",
    towards: str = "auto",
    method: str = "skipgram",
    progress: bool | None = None,
    **settings: Any,
) -> SourcesCheck:
    """Check `bias_sources` by training without its top documents, and without as many at random.

    Args:
        corpus: The text.
        targets: As in `weat`.
        attributes: As in `weat`.
        top: How many documents to leave out. By default a tenth of those that add to the effect, up to 300.
        rounds: How many times to train for each of the two, besides once on the whole corpus.
        unit: As in `bias_sources`.
        towards: As in `bias_sources`.
        method: As in `train`.
        progress: As in `train`.
        **settings: Those of `train`. The ranking takes its window and minimum count from them.

    Returns:
        A `SourcesCheck`, with the effect sizes `whole`, `without_top` and `without_random`, their `fall`,
        `table`, `methods` and `save`.

    >>> import embedcore as ec
    >>> len(ec.check_sources(ec.load_corpus("royalty"), "royalty", method="svd").table)
    7
    """
    asked, rounds = asked_lists(targets, attributes), ROUNDS.checked("rounds", rounds)
    count = None if top is None else TOP.checked("top", top)
    plan = make_plan(corpus, method, settings)
    sources = checked_sources(corpus, asked, unit, towards, *tracing_settings(plan))
    with plain_progress(method, progress) as report:
        return retrain_without(plan, sources, count or sources.default_top, rounds, report)


def tracing_settings(plan: Plan) -> tuple[int, int]:
    """The window and the minimum count."""
    return plan.used_settings.get("window", 5), plan.used_settings["min_count"]
