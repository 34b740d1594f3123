"""The classifier's settings, and the classifier that they ask for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import streamlit as st

from embedcore.messages import msg
from embedcore.tasks.settings import COMBINATIONS, COMBINE, HIDDEN_BIAS, ClassifierSettings
from embedcore.tasks.task import Task
from embedui.frame import url
from embedui.frame.language import tr
from embedui.queries.tasks import need_classifier, need_pretrained
from embedui.session.vectors_ref import VectorsRef
from embedui.widgets.pickers import select_fitted, vector_options
from embedui.widgets.task_controls import training_settings, unseen_toggle

if TYPE_CHECKING:  # importing it loads torch
    from embedcore.tasks.classify import Classifier

RANDOM = "random"


@dataclass(frozen=True)
class Setup:
    settings: ClassifierSettings
    start: VectorsRef | None
    unseen: bool

    def need(self, task: Task) -> Classifier:
        start = need_pretrained(self.start, task, self.unseen) if self.start else None
        label = msg("Training the classifier on {task}", task=task.name)
        return need_classifier(label, task, self.settings, start)


def pick_setup(task: str) -> Setup:
    usual = ClassifierSettings()
    deep = (
        url.switch(tr("Model"), "model", {"linear": tr("Linear"), "hidden": tr("Hidden layer")}) == "hidden"
    )
    options = {RANDOM: tr("Random vectors")} | vector_options([url.get("start")])
    start = select_fitted(tr("Start from"), "start", options, width=230)
    freeze = start != RANDOM and url.toggle(tr("Frozen"), "freeze")
    with st.popover(tr("Settings")):
        combine = url.switch(COMBINE.label, "combine", COMBINATIONS, help=COMBINE.about)
        hidden = url.number(tr("Hidden units"), "units", 50, 1, 500) if deep else 0
        hidden_bias = deep and url.toggle(HIDDEN_BIAS.label, "hidden_bias", help=HIDDEN_BIAS.about)
        given = training_settings(usual, with_dim=start == RANDOM)
        unseen = start != RANDOM and unseen_toggle(task)
    settings = ClassifierSettings(
        hidden=hidden, freeze=freeze, combine=combine, hidden_bias=hidden_bias, **given
    )
    return Setup(settings, None if start == RANDOM else VectorsRef(start), unseen)
