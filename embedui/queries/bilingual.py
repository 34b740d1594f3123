"""Jobs for the Bilingual page, apart from joint training."""

from functools import partial

import numpy as np

from embedcore.evaluation.alignment import TranslationTest, cross_validate_translation, translation_cost
from embedcore.messages import msg
from embedcore.tasks.parallel import EpochMetrics, Parallel, merged, retrieved
from embedcore.tasks.settings import AlignSettings
from embedcore.vectors.vectors import Vectors
from embedui.frame.awaiting import await_result
from embedui.jobs import costs
from embedui.jobs.disk_cache import is_public
from embedui.jobs.request import job
from embedui.queries.tasks import fit_bilingual

merge_languages = job(msg("Joining the languages"), cost=partial(costs.input_cost, copies=5))(merged)


@job(
    msg("Fitting the rotation to the dictionary"),
    cost=lambda source, target, pairs, joint, _: translation_cost(source, target, len(pairs), joint),
    key=lambda source, target, pairs, joint, digest: (source, target, joint, digest),
)
def fit_dictionary(
    source: Vectors, target: Vectors, pairs: list[tuple[str, str]], joint: list[Vectors], digest: str
) -> TranslationTest:
    """`digest` names the dictionary's content."""
    return cross_validate_translation(source, target, pairs, joint)


@job(inline=True, persist=lambda pairs, settings: is_public(pairs))
def training_curve(pairs: Parallel, settings: AlignSettings) -> tuple[list[EpochMetrics], np.ndarray]:
    """Each epoch's metrics, and which held-out sentences retrieve their translation."""
    trained = await_result(fit_bilingual(pairs, settings))
    return trained.curve, retrieved(trained.cosines)
