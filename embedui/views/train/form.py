"""The Train page's controls, which make a recipe."""

from dataclasses import replace
from typing import Any

import streamlit as st

from embedcore.methods.registry import METHODS
from embedcore.text.corpus import Corpus
from embedcore.training.device import cpu_count
from embedcore.training.settings import SPECS, Settings
from embedui.frame import url
from embedui.work import runs
from embedui.work.runs import Recipe

MAIN = ("dim", "window", "epochs", "lr")
DEVICES = ("auto", "cpu", "cuda", "mps")
# The pages open on seed 0, so seed 1 makes the first click on Train a run of its own to watch.
FIRST_SEED = 1


def _given(method: str) -> dict[str, Any]:
    """The settings in the URL. They are read before the widgets are drawn, as defaults depend on them."""
    given: dict[str, Any] = {"seed": FIRST_SEED} if METHODS[method].family == "neural" else {}
    for name in METHODS[method].settings:
        spec, value = SPECS[name], None
        if spec.kind is str:
            value = url.get_choice(name, spec.choices or DEVICES, None)
        else:
            number = url.get_number(name, -1.0 if spec.kind is float else -1, spec.low, _highest(name))
            value = None if number < 0 else spec.kind(number)
        given |= {} if value is None else {name: value}
    return given


def _highest(name: str) -> float:
    return {"threads": cpu_count(), "positional": 1}.get(name, SPECS[name].high)


def _widget(name: str, settings: Settings) -> None:
    spec, value = SPECS[name], getattr(settings, name)
    if spec.kind is bool:
        url.toggle(spec.label, name, value, help=spec.about)
    elif spec.kind is str:
        url.select(spec.label, name, spec.choices or DEVICES, value, help=spec.about)
    else:
        step: dict[str, Any] = (
            {"step": {"lr": 0.01, "subsample": 1e-4, "shift": 1.0}.get(name, 0.25)}
            if spec.kind is float
            else {}
        )
        url.number(spec.label, name, value, spec.kind(spec.low), _highest(name), help=spec.about, **step)


def _usable(corpus: Corpus, given: dict[str, Any]) -> dict[str, Any]:
    """The widgets must stay on screen even when their minimum count leaves no vocabulary."""
    return given if corpus.vocabulary.size_at(given.get("min_count", 1)) else given | {"min_count": 1}


def settings_form(corpus_name: str, method: str) -> Recipe:
    corpus, given = runs.need_corpus(corpus_name), _given(method)
    recipe = Recipe(corpus_name, method, given)
    tokens = replace(recipe, settings=_usable(corpus, given)).within_a_minute().tokens
    if tokens and url.get("whole") != "1":
        recipe = replace(recipe, tokens=tokens)
    text = recipe.text()
    settings, used = runs.plan_for(text, method, _usable(text, given)).settings, METHODS[method].settings
    main = [name for name in MAIN if name in used] or ["min_count"]
    _grid(main, settings)
    with st.container(horizontal=True):
        if rest := [name for name in used if name not in main]:
            with st.popover("More settings", width="stretch"):
                _grid(rest, settings)
        st.button(
            "Reset", on_click=lambda: url.put(**dict.fromkeys(SPECS)), help="Fit every setting to the corpus."
        )
    if tokens:
        url.toggle(f"Use all {corpus.token_count:,} tokens", "whole")
    if recipe.tokens:
        st.caption(f"No compiled kernel trains this model, so it gets a **subset of {tokens:,} tokens**.")
    return recipe


def _grid(names: list[str], settings: Settings) -> None:
    for start in range(0, len(names), 2):
        for column, name in zip(
            st.columns(2, vertical_alignment="bottom"), names[start : start + 2], strict=False
        ):
            with column:
                _widget(name, settings)
