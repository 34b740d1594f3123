"""From a corpus to vectors, by any method."""

import pkgutil
from typing import Any

from embedcore.methods.plan import Plan
from embedcore.methods.registry import METHODS
from embedcore.text.corpus import Corpus
from embedcore.training.loop import Report
from embedcore.vectors.vectors import Vectors


def train(corpus: Corpus, method: str = "skipgram", **settings: Any) -> Vectors:
    """Build vectors by `method`. Omitted settings adapt to the corpus; docs/library.md lists them all."""
    return carry_out(Plan.of(corpus, method, settings))


def carry_out(plan: Plan, report: Report | None = None) -> Vectors:
    plan.require_room()
    _ = plan.device  # an absent device is refused before any work
    return pkgutil.resolve_name(METHODS[plan.method].builder)(plan, report)
