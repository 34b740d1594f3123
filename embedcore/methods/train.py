"""From a corpus to vectors, by any method."""

import warnings
from typing import TYPE_CHECKING, Any

from embedcore.messages import msg
from embedcore.methods.base import NeuralMethod
from embedcore.methods.plan import Plan
from embedcore.resources.limits import within_memory
from embedcore.text.corpus import Corpus
from embedcore.training.loop import Report, progress_bar
from embedcore.vectors.vectors import Vectors

if TYPE_CHECKING:
    from embedcore.models.base import WordModel

NOTHING_SHARED = msg(
    "The earlier vectors have none of this corpus's words, so cosines between old and new words mean nothing."
)


def train(
    corpus: Corpus,
    method: str = "skipgram",
    *,
    init: Vectors | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> Vectors:
    """Build vectors by `method`. Omitted settings adapt to the corpus; docs/library.md lists them all.

    `init` gives earlier vectors to go on from, which stay unchanged. A `seed` gives the same vectors every
    time. `progress` turns the bar on or off; by default it shows in a terminal or a notebook.

    >>> import embedcore as ec
    >>> vectors = ec.train(ec.load_corpus("royalty"), "skipgram", dim=8, seed=0)
    >>> more = ec.train(ec.load_corpus("animals"), init=vectors)
    >>> "king" in more and "cat" in more
    True
    """
    plan = Plan.of(corpus, method, settings, init)
    if settings.get("seed") is not None and not plan.is_repeatable:
        warnings.warn(about_not_repeating(plan), stacklevel=2)
    if plan.start and not plan.start.known.any():
        warnings.warn(NOTHING_SHARED, stacklevel=2)
    with progress_bar(method, progress) as report:
        return execute(plan, report)


def about_not_repeating(plan: Plan) -> str:
    if plan.device != "cpu":
        return msg("A seed does not repeat a run on {device}. Use the device cpu.", device=plan.device)
    return msg(
        "A seed does not repeat this run on {threads} threads. Leave threads out, or give at most {most}.",
        threads=plan.threads,
        most=plan.definition.repeatable_threads(plan.settings),
    )


def execute(plan: Plan, report: Report | None = None) -> Vectors:
    plan.require_room()
    with within_memory(plan.device):  # an absent device is refused here, before any work
        return plan.definition.build(plan, report)


def train_model(plan: Plan, report: Report | None = None) -> tuple["WordModel", Vectors]:
    """A neural method's torch module, trained by autograd, and its vectors."""
    assert isinstance(plan.definition, NeuralMethod)
    return plan.definition.train_model(plan, report)
