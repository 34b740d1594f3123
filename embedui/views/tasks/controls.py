"""The classifier's settings, and the classifier that they ask for."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import streamlit as st

from embedcore.tasks.settings import MAX_RATE, ClassifierSettings
from embedcore.tasks.task import Task
from embedui.frame import url
from embedui.widgets.pickers import Choice, vector_options
from embedui.work.pretrained import need_start, unseen_toggle
from embedui.work.tasks import QUICK_TOKENS, need_trained

if TYPE_CHECKING:  # importing it loads torch
    from embedcore.tasks.classify import Classifier

RANDOM = "random"


def training_settings(dim: int | None, lr: float) -> dict[str, Any]:
    """The settings that every model here has, from these defaults. No `dim` leaves that one out."""
    chosen: dict[str, Any] = {} if dim is None else {"dim": url.number("Dimensions", "dim", dim, 2, 300)}
    return chosen | {
        "epochs": url.number("Epochs (0 suits them to the data)", "epochs", 0, 0, 200) or None,
        "lr": url.number("Learning rate", "lr", lr, 1e-5, MAX_RATE, step=0.01),
        "seed": url.number("Seed", "seed", 0, 0, 2**31),
    }


@dataclass(frozen=True)
class Setup:
    settings: ClassifierSettings
    start: Choice | None
    unseen: bool

    def need(self, task: Task) -> Classifier:
        start = self.start and need_start(self.start, task, self.unseen)
        quick = task.corpus.token_count < QUICK_TOKENS
        label = f"Training the classifier on {task.name}"
        return need_trained(label, "classify:train_classifier", task, self.settings, start, quick=quick)


def pick_setup(task: str) -> Setup:
    usual = ClassifierSettings()
    deep = url.switch("Model", "model", {"linear": "Linear", "hidden": "Hidden layer"}) == "hidden"
    options = {RANDOM: "Random vectors"} | vector_options([url.get("start")])
    start = url.select("Start from", "start", options, width=230)
    freeze = start != RANDOM and url.toggle("Frozen", "freeze")
    with st.popover("Settings"):
        hidden = url.number("Hidden units", "units", 50, 1, 500) if deep else 0
        given = training_settings(usual.dim if start == RANDOM else None, usual.lr)
        unseen = start != RANDOM and unseen_toggle(task)
    settings = ClassifierSettings(hidden=hidden, freeze=freeze, **given)
    return Setup(settings, None if start == RANDOM else Choice(start), unseen)
