"""The Train page's controls, which make a RunSpec."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

import streamlit as st

from embedcore.methods.base import NeuralMethod
from embedcore.methods.registry import METHODS, SPECS
from embedcore.text.corpus import Corpus
from embedcore.training.settings import Settings, Spec
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.run_spec import RunSpec
from embedui.frame import lazy_containers, url
from embedui.frame.language import tr
from embedui.session import runs
from embedui.session.run_manager import get_run_manager
from embedui.views.train.warm_start import pick_initial_vectors

MAIN = ("dim", "window", "epochs", "lr")
FIXED_BY_INIT = ("dim", "output")  # the initial vectors decide these
LAST = ("seed", "threads", "device")
DEVICES = ("auto", "cpu", "cuda", "mps")
# The pages open on seed 0, so seed 1 makes the first click on Train a run of its own to watch.
FIRST_SEED = 1


def _settings_in_url(method: str) -> dict[str, Any]:
    """The settings in the URL. They are read before the widgets are drawn, as defaults depend on them."""
    given: dict[str, Any] = {"seed": FIRST_SEED} if isinstance(METHODS[method], NeuralMethod) else {}
    for name, spec in METHODS[method].settings.specs().items():
        value = None
        if spec.kind is str:
            value = url.get_choice(name, spec.choices or DEVICES, None)
        else:
            number = url.get_number(name, -1.0 if spec.kind is float else -1, spec.low, _highest(name, spec))
            value = None if number < 0 else spec.kind(number)
        given |= {} if value is None else {name: value}
    return given


def url_parameters_of(spec: RunSpec) -> dict[str, Any]:
    """The URL parameters that set the form to this run, so that the next can differ in one setting."""
    values: dict[str, Any] = dict.fromkeys([*SPECS, "whole"])
    if isinstance(method := METHODS[spec.method], NeuralMethod):
        given = {name: value for name, value in spec.settings.items() if name in method.settings.specs()}
        is_uncut = not (spec.tokens or method.has_kernel(method.settings(**given)))
        values |= {"seed": SPECS["seed"].default, "whole": is_uncut or None}
    return values | spec.settings | {"corpus": spec.corpus, "method": spec.method, "init": spec.init or None}


def _highest(name: str, spec: Spec) -> float:
    return runs.max_threads() if name == "threads" else 1 if spec.kind is bool else spec.high


def _widget(name: str, settings: Settings, is_idle: bool) -> None:
    spec, value = settings.specs()[name], getattr(settings, name)
    style: dict[str, Any] = {"help": spec.about, "disabled": is_idle}
    if spec.kind is bool:
        url.toggle(spec.label, name, value, **style)
    elif spec.kind is str:
        url.select(spec.label, name, spec.choices or DEVICES, value, **style)
    else:
        style |= {"step": float(spec.step)} if spec.kind is float else {}
        url.number(spec.label, name, value, spec.kind(spec.low), _highest(name, spec), **style)


def _usable(corpus: Corpus, given: dict[str, Any]) -> dict[str, Any]:
    """The widgets must stay on screen even when their minimum count leaves no vocabulary."""
    return given if corpus.vocabulary.size_at(given.get("min_count", 1)) else given | {"min_count": 1}


def settings_form(corpus_name: str, method: str) -> RunSpec:
    corpus, given = runs.need_corpus(corpus_name), _settings_in_url(method)
    settings_place = st.container()
    spec = RunSpec(corpus_name, method, given, init=pick_initial_vectors(method))
    if (earlier := get_run_manager().initial_vectors(spec)) is not None:
        spec = replace(spec, settings={k: v for k, v in given.items() if k not in FIXED_BY_INIT})
    with settings_place:
        return _settings(corpus, spec, earlier)


def _settings(corpus: Corpus, spec: RunSpec, earlier: Vectors | None) -> RunSpec:
    method, given = spec.method, spec.settings
    tokens = runs.within_a_minute(replace(spec, settings=_usable(corpus, given))).tokens
    if tokens and url.get("whole") != "1":
        spec = replace(spec, tokens=tokens)
    text = runs.training_corpus(spec)
    settings = runs.plan_for(text, method, _usable(text, given), earlier).settings
    idle = METHODS[method].unused_settings(settings)  # such as the negatives, under another loss
    spec = replace(spec, settings={name: value for name, value in given.items() if name not in idle})
    used = sorted(settings.specs(), key=lambda name: name in LAST)
    used = [name for name in used if earlier is None or name not in FIXED_BY_INIT]
    main = [name for name in MAIN if name in used] or ["min_count"]
    _grid(main, settings, idle)
    with st.container(horizontal=True):
        if rest := [name for name in used if name not in main]:
            with lazy_containers.popover(tr("More settings"), "more-settings", width="stretch") as is_drawn:
                if is_drawn:
                    _grid(rest, settings, idle)
        st.button(
            tr("Reset"),
            on_click=lambda: url.put(**dict.fromkeys(SPECS)),
            help=tr("Set every setting to its default for this corpus."),
        )
    if tokens:
        url.toggle(tr("Use all {tokens:,} tokens", tokens=corpus.token_count), "whole")
    if spec.tokens:
        st.caption(
            tr(
                "This model has no fast compiled trainer, so to save time it is trained on a **subset "
                "of {tokens:,} tokens**.",
                tokens=tokens,
            )
        )
    return spec


def _grid(names: list[str], settings: Settings, idle: Container[str]) -> None:
    for start in range(0, len(names), 2):
        for column, name in zip(
            st.columns(2, vertical_alignment="bottom"), names[start : start + 2], strict=False
        ):
            with column:
                _widget(name, settings, name in idle)
