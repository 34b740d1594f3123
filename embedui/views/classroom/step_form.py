"""The form for one step: its text, its question, and how its answer is computed."""

import hashlib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from embedcore.classroom.questions import FORMS, read_number
from embedcore.errors import InputError
from embedcore.messages import msg
from embedui.classroom.asking import lines_of
from embedui.frame import lazy_containers
from embedui.frame.language import shown, tr, widget_key
from embedui.walkthrough import guide
from embedui.walkthrough.lesson import accepted_types
from embedui.walkthrough.steps import Step
from embedui.widgets.pickers import corpus_options, vector_options

# The kinds that suit any lesson. A step keeps another kind that it came with.
KINDS = {
    "": msg("No question"),
    "neighbours": msg("Computed: a word's nearest neighbours"),
    "nearer": msg("Computed: which word is nearer"),
    "cosine": msg("Computed: the cosine similarity of two words"),
    "analogy": msg("Computed: an analogy of three words"),
    "association": msg("Computed: a word's association with two lists"),
    "senses": msg("Computed: a word's senses in WordNet"),
    "count": msg("Computed: a word's count"),
    "score": msg("Computed: scores on a benchmark"),
    "choice": msg("Your own: a choice"),
    "number": msg("Your own: a number"),
    "word": msg("Your own: a word"),
    "text": msg("Your own: free text"),
}
ARGUMENTS = {
    "word": msg("Word"),
    "words": msg("Words"),
    "vectors": msg("Vectors"),
    "corpus": msg("Corpus"),
    "k": msg("Number of neighbours"),
    "among": msg("Only among these words"),
    "senses": msg("A word for each sense"),
    "to": msg("Words to compare"),
    "first": msg("First word or list"),
    "second": msg("Second word or list"),
    "benchmark": msg("Benchmark"),
    "options": msg("Options"),
    "right": msg("Right answer"),
    "tolerance": msg("Tolerance"),
}


def show_step_form(step: Step, save: Callable[[Step], None]) -> None:
    from embedui.walkthrough.answers import KINDS as FUNCTIONS

    version = hashlib.sha256(repr(step).encode()).hexdigest()[:8]  # a saved step gets new widgets

    def key(name: str) -> str:
        return widget_key(f"step-{name}#{version}")

    def text(name: str, label: str) -> str:
        """A built-in step's text keeps its other language unless it is changed."""
        typed = st.text_input(label, shown(own := getattr(step, name)), key=key(name))
        return own if typed == shown(own) else typed.strip()

    with st.container(horizontal=True):
        title = text("title", tr("Title of the step"))
        minutes = st.number_input(
            tr("Minutes"), value=float(step.minutes), step=1.0, format="%g", key=key("minutes"), width=140
        )
    notice = text("notice", tr("What to notice"))
    own_kind = str(step.answer.get("kind", "text" if step.question else ""))
    kind = _select(tr("Question and answer"), KINDS, own_kind, key("kind"))
    question, ask, readers = "", "", {}
    if kind:
        question = text("question", tr("Question"))
        given = step.answer if kind == own_kind else step.state  # a page's word and vectors are a good start
        with st.container(horizontal=True):
            for name, parameter in inspect.signature(FUNCTIONS[kind]).parameters.items():
                readers[name] = _argument(parameter, given.get(name), key(f"{kind}-{name}"))
        forms = {"": msg("As suits the answer")} | {
            form: FORMS[form] for form in ("choice", "number", "word")
        }
        ask = _select(tr("Ask the room for"), forms, step.ask, key("ask"))

    def edited() -> Step:
        if not title or (kind and not question):
            raise InputError("The step needs a title, and its answer needs a question.")
        arguments = {name: value for name, read in readers.items() if (value := read()) is not None}
        answer = {"kind": kind, **arguments} if kind else {}
        texts: dict[str, Any] = {"title": title, "notice": notice, "question": question, "ask": ask}
        return replace(
            step, minutes=int(minutes) if minutes.is_integer() else minutes, answer=answer, **texts
        )

    if st.button(tr("Save the step"), "step-save", type="primary"):
        save(edited())
        st.rerun()
    if step.answer:
        with lazy_containers.expander(tr("The saved step's answer"), f"step-preview-{version}") as is_drawn:
            if is_drawn:
                st.success(shown(guide.answer_of(step).text))


def _select(label: str, options: Mapping[str, str], value: str, key: str) -> str:
    labels = {name: shown(text) for name, text in options.items()}
    labels.setdefault(value, value)
    return st.selectbox(label, list(labels), list(labels).index(value), labels.__getitem__, key, width=400)


def _argument(parameter: inspect.Parameter, value: Any, key: str) -> Callable[[], Any]:
    """Draws a control. Returns what reads it, which gives None for an argument that is left out."""
    name, types = parameter.name, accepted_types(parameter)
    label = shown(ARGUMENTS.get(name, name))
    default = None if parameter.default in (parameter.empty, ()) else parameter.default
    value = default if value is None else value
    values = [] if value is None else list(map(str, value if isinstance(value, list) else [value]))
    if name == "vectors" and list in types:
        options = {option: shown(text) for option, text in vector_options(values).items()}
        known = [own for own in values if own in options]
        typed = st.multiselect(
            label,
            list(options),
            known,
            options.__getitem__,
            key,
            placeholder=tr("none"),
            width=400,
            wrap=True,
        )
    elif name in ("vectors", "corpus"):
        choices = vector_options(values) if name == "vectors" else corpus_options(also=values)
        typed = [_select(label, choices, values[0] if values else next(iter(choices)), key)]
    elif list in types:
        hint = tr("One on each line")
        typed = lines_of(st.text_area(label, "\n".join(values), key=key, placeholder=hint, width=220))
    else:
        typed = lines_of(st.text_input(label, "".join(values), key=key, width=220))
    return partial(_read, parameter, label, typed)


def _read(parameter: inspect.Parameter, label: str, typed: list[str]) -> Any:
    types = accepted_types(parameter)
    if not typed:
        if parameter.default is parameter.empty:
            raise InputError("Fill in “{label}”.", label=label)
        return None
    value: Any = typed[0] if len(typed) == 1 and str in types else typed
    if int in types and (list not in types or (len(typed) == 1 and typed[0].isdecimal())):
        value = int(number) if (number := read_number(typed[0])).is_integer() else number
    return None if value == parameter.default else value
