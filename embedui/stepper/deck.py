"""All the stages of an update go to the browser together, and deck.js switches between them there."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.messages import msg
from embedui.figures.colours import CENTRE, NEGATIVE, OUTSIDE, ROLES, signs_in
from embedui.frame import components, url
from embedui.frame.language import shown, tr
from embedui.stepper.stage import Stage
from embedui.widgets import figure_menu, markup

SCRIPT = markup.FIGURE_SCRIPT + Path(__file__).with_name("deck.js").read_text("utf-8")
KEY = "stage-picture"
COVER = '<div class="wv-covered">?</div>'


@dataclass(frozen=True)
class Slide:
    """A stage, drawn in one language."""

    title: str
    answer: str  # Markdown: a quotation, which lets one element hold them all
    question: str  # in its place, before the reveal
    picture: str
    legend: dict[str, str]
    source: str


@dataclass(frozen=True)
class DeckState:
    """The position and mode of the step-through, in a lesson of many updates."""

    update: int = 0
    beyond: Sequence[int] = ()  # the steps, -1 and 1, by which the end stages lead to another update
    predicting: bool = False  # each stage opens on its question
    revealed: tuple[int, int] | None = None  # the update and stage whose answer is shown
    playing: bool = False  # the server advances the stages, so it needs every key press


def _legend(picture: str) -> dict[str, str]:
    marks = {CENTRE: "wv-centre", OUTSIDE: "wv-outside", NEGATIVE: "wv-negative"}  # words in a sentence
    roles = {c: role for c, role in ROLES.items() if c in picture or marks.get(c, c) in picture}
    return roles | signs_in(picture)


def _slide(stage: Stage, number: int) -> Slide:
    def text(numbers: str, prose: str) -> str:
        parts = [
            f"**{number}. {shown(stage.title)}**",
            f"$$\n{stage.formula}\n$$",
            f"$$\n{numbers}\n$$",
            prose,
        ]
        return textwrap.indent("\n\n".join(parts), "> ", lambda line: True)

    picture = stage.picture()
    return Slide(
        shown(stage.title),
        text(stage.numbers, shown(stage.notice)),
        text("= \\;?", tr("**Predict:** {question}", question=stage.question)),
        picture,
        _legend(picture),
        stage.source,
    )


def opening_slide(first: Stage) -> Slide:
    return _slide(first, 1)


def slides_of(stages: Sequence[Stage]) -> list[Slide]:
    return [_slide(stage, number) for number, stage in enumerate(stages, 1)]


def step_buttons(move: Callable[[int], None], reveal: Callable[[], None] | None = None) -> None:
    """The browser answers these itself where it can. It shows Reveal or Next, never both."""
    st.button(tr("Back"), shortcut="Left", on_click=move, args=(-1,), key="back")
    if reveal:
        st.button(tr("Reveal"), shortcut="Right", on_click=reveal, key="reveal", type="primary", width=105)
    st.button(tr("Next"), shortcut="Right", on_click=move, args=(1,), key="next", type="primary", width=105)


def stage_row(names: Sequence[str], playing: bool = False) -> int:
    """Returns the number of the stage on screen, from 1."""
    with st.container(key="stages"):
        return url.switch(
            msg("Stage"),
            "stage",
            {number: f"{number} {shown(name)}" for number, name in enumerate(names, 1)},
            reruns=playing,
            label_visibility="collapsed",
            width="stretch",
        )


def show(
    slides: Sequence[Slide],
    number: int,
    on_pick: markup.OnPick,
    state: DeckState | None = None,
    following: Slide | None = None,
) -> None:
    """`following` opens the next update. The browser shows it at once, while the rest is on its way."""
    state = state or DeckState()
    left, right = st.columns([9, 11], gap="medium")
    texts = left.container(key="stage")
    # Its text keeps its place when that update comes, or the one after it could flash by.
    openings = [slides[0], following][:: -1 if state.update % 2 else 1] if following else []
    for kind in ("answer", "question")[: 1 + state.predicting]:
        # A browser cannot set the formulas of all the stages as quickly as Play brings updates.
        quoted = (
            ">" if state.playing and i != number else getattr(slide, kind)
            for i, slide in enumerate([*slides, *openings], 1)
        )
        (texts.container(key=kind) if kind == "question" else texts).markdown("\n\n".join(quoted))
    pictures = [
        {
            "html": slide.picture,
            "figure": figure_menu.register(f"{KEY}-{i}", slide.title, legend=slide.legend),
        }
        for i, slide in enumerate(slides, 1)
    ]
    with right.container(key="picture"):
        components.mount(
            "deck",
            SCRIPT,
            key=KEY,
            data={
                "name": KEY,
                "slides": pictures,
                "following": following
                and {"html": following.picture, "place": len(slides) + 2 - state.update % 2},
                "stage": number,
                "cover": COVER if state.predicting else None,
                "update": state.update,
                "beyond": list(state.beyond),
                "revealed": state.revealed if state.predicting else None,
                "playing": state.playing,
            },
            on_pick_change=markup.pick_callback(KEY, on_pick),
            on_leaving_change=lambda: None,  # the rerun is all that is wanted: it brings the stage
        )


def show_sources(slides: Sequence[Slide]) -> None:
    folded = st.expander(tr("The source code of this stage"), key="source", on_change="rerun")
    if folded.open:  # highlighting them would slow every update
        sources = folded.container(key="sources")
        for slide in slides:
            sources.code(slide.source, "python")


def step_through(
    moves: DeltaGenerator,
    names: Sequence[str],
    stages: Sequence[Stage],
    symbols: str,
    on_pick: markup.OnPick,
    banner: Callable[[], None] = lambda: None,
) -> None:
    """Draws the stages, with Back and Next in the container `moves`. `symbols` explains their formulas."""

    def move(by: int) -> None:
        url.put(stage=min(max(url.get_number("stage", 1, 1, len(names)) + by, 1), len(names)))

    with moves:
        step_buttons(move)
    number = stage_row(names)
    banner()
    slides = slides_of(stages)
    show(slides, number, on_pick)
    st.caption(shown(symbols))
    show_sources(slides)
