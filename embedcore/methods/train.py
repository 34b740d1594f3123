"""From a corpus to vectors, by any method."""

from typing import TYPE_CHECKING, Any

from embedcore.limits import within_memory
from embedcore.methods.base import NeuralMethod
from embedcore.methods.plan import Plan
from embedcore.text.corpus import Corpus
from embedcore.training.loop import Report
from embedcore.vectors.vectors import Vectors

if TYPE_CHECKING:
    from embedcore.models.base import WindowModel


def train(corpus: Corpus, method: str = "skipgram", **settings: Any) -> Vectors:
    """Build vectors by `method`. Omitted settings adapt to the corpus; docs/library.md lists them all."""
    return carry_out(Plan.of(corpus, method, settings))


def carry_out(plan: Plan, report: Report | None = None) -> Vectors:
    plan.require_room()
    with within_memory(plan.device):  # an absent device is refused here, before any work
        return plan.definition.build(plan, report)


def train_model(plan: Plan, report: Report | None = None) -> tuple["WindowModel", Vectors]:
    """A neural method's torch module, trained by autograd, and its vectors."""
    assert isinstance(plan.definition, NeuralMethod)
    return plan.definition.train_model(plan, report)
