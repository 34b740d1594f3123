"""The step-through's state, which lives in the URL, and its controls: step, run, play and scrub."""

import re
import time
from dataclasses import dataclass, replace

import streamlit as st

from embedcore.messages import msg
from embedcore.text.corpus import Corpus
from embedcore.trace.lesson import MAX_UPDATES, Lesson, LessonSettings, Objective, Pair, Update
from embedui.frame import lazy_containers, url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.lessons import cached_lesson, lesson_corpus, objective_values, run_updates
from embedui.stepper import deck
from embedui.stepper.deck import DeckState
from embedui.stepper.lesson_corpus import text_controls
from embedui.views.skipgram.captions import about_divergence

STAGES = 9
RESTART = ["update", "picks"]
MAX_PICKS = 50
PLAYING, REVEALED = "stepping.playing", "stepping.revealed"


def _picks() -> dict[int, Pair]:
    found = re.findall(r"(\d{1,6})-(\d{1,6})-(\d{1,6})", url.get("picks"))[:MAX_PICKS]
    return {int(number): Pair(int(centre), int(outside)) for number, centre, outside in found}


@dataclass(frozen=True)
class Playback:
    lesson: Lesson
    objective: Objective
    update: Update

    @property
    def course(self) -> DeckState:
        number = self.update.number
        return DeckState(
            number,
            [-1] * (number > 0) + [1] * (number < self.lesson.last),
            url.get("predict") == "1",
            st.session_state.get(REVEALED),
            st.session_state.get(PLAYING, False),
        )

    def reveal(self) -> None:
        st.session_state[REVEALED] = (self.update.number, url.get_number("stage", 1, 1, STAGES))

    def move(self, stages: int) -> None:
        # From the URL's state, not this object's: a quick second key press can arrive before a redraw.
        number, stage = url.get_number("update", 0, 0, MAX_UPDATES), url.get_number("stage", 1, 1, STAGES)
        place = min(max(number * STAGES + stage - 1 + stages, 0), (self.lesson.last + 1) * STAGES - 1)
        url.put(update=place // STAGES, stage=place % STAGES + 1)
        st.session_state[PLAYING] = False

    def run(self, updates: int) -> None:
        """Advances by `updates`, and shows the last stage, where the vectors move."""
        number = min(url.get_number("update", 0, 0, MAX_UPDATES) + updates, self.lesson.last)
        url.put(update=number, stage=STAGES)
        st.session_state[REVEALED] = (number, STAGES)

    def pick(self, value: str) -> None:
        """A click on a word: `centre:position` or `outside:position`. Later picks are forgotten."""
        role, _, position = value.partition(":")
        centre = self.update.pair.centre if role == "outside" else int(position)
        pairs = [pair for pair in self.lesson.pairs if pair.centre == centre]
        wanted = Pair(centre, int(position) if role == "outside" else centre + 1)
        if pairs:
            picks = {number: pair for number, pair in _picks().items() if number < self.update.number}
            picks[self.update.number] = wanted if wanted in pairs else pairs[-1]
            url.put(picks="_".join(f"{number}-{c}-{o}" for number, (c, o) in picks.items()))


def choose_lesson() -> tuple[Corpus, LessonSettings]:
    """Draws the settings."""
    sampling = (
        url.switch(
            msg("Loss"),
            "loss",
            {"softmax": msg("Softmax"), "negative": msg("Negative sampling")},
            label_visibility="collapsed",
        )
        == "negative"
    )
    default = LessonSettings()
    with lazy_containers.popover(tr("Settings"), "lesson-settings"):
        source = text_controls(RESTART)
        with st.container(horizontal=True):
            dim = url.number(msg("Dimensions"), "dim", default.dim, 1, 10, width=130)
            window = url.number(msg("Window"), "window", default.window, 1, 5, resets=RESTART, width=130)
            lr = url.number(msg("Learning rate α"), "lr", default.lr, 0.0001, 1000, step=0.1, width=130)
            seed = url.number(msg("Seed"), "seed", default.seed, 0, 2**31, width=130)
            negatives = url.number(
                msg("Negative samples k"), "negatives", 3, 1, 10, disabled=not sampling, width=130
            )
    return lesson_corpus(*source), LessonSettings(dim, window, lr, seed, negatives * sampling)


def open_playback(corpus: Corpus, settings: LessonSettings) -> Playback:
    """The lesson at the update that the URL names."""
    lesson, objective = cached_lesson(corpus, replace(settings, picks=tuple(_picks().items())))
    number = url.get_number("update", 0, 0, MAX_UPDATES)
    update = await_result(run_updates(lesson, number))
    if update.number < number:
        url.put(update=update.number)
    return Playback(lesson, objective, update)


PLAY_SECONDS = 0.6
_TICKED, _FURTHEST = "stepping.ticked", "stepping.furthest"


def step_buttons(session: Playback) -> None:
    deck.step_buttons(session.move, session.reveal if session.course.predicting else None)


def run_buttons(session: Playback) -> None:
    epoch, playing = len(session.lesson.pairs), st.session_state.get(PLAYING, False)
    if playing and session.update.number >= session.lesson.last:
        playing = st.session_state[PLAYING] = False
    with st.container(horizontal=True, gap="xxsmall", width="content"):
        for updates in (1, 10, 100):
            st.button(plain(f"+{updates}"), on_click=session.run, args=(updates,), key=f"run+{updates}")
        st.button(plain(tr("+epoch")), on_click=session.run, args=(epoch,), key="run+epoch")
        st.button(tr("Pause") if playing else tr("Play"), on_click=_toggle_play, key="play", width=68)


def _toggle_play() -> None:
    st.session_state[PLAYING] = not st.session_state.get(PLAYING)
    st.session_state[_TICKED] = 0.0


def keep_playing(session: Playback) -> None:
    if st.session_state.get(PLAYING):
        st.session_state[_TICKED] = time.monotonic()
        _tick(session)


@st.fragment(run_every=PLAY_SECONDS)
def _tick(session: Playback) -> None:
    if st.session_state.get(PLAYING) and time.monotonic() - st.session_state[_TICKED] > PLAY_SECONDS / 2:
        # Slow at first, then faster, since later updates change less.
        session.run(1 + session.update.number // 20)
        st.rerun()


def history_slider(session: Playback) -> None:
    lesson, done = session.lesson, session.update.number
    known, furthest = st.session_state.get(_FURTHEST, (None, 0))
    furthest = max(furthest if known == lesson.corpus.digest else 0, done, len(lesson.pairs))
    st.session_state[_FURTHEST] = (lesson.corpus.digest, furthest)
    url.slider(
        tr("Number of updates"), "update", 0, 0, min(furthest, MAX_UPDATES), label_visibility="collapsed"
    )


def warn_of_divergence(session: Playback) -> None:
    lesson, update = session.lesson, session.update
    if not (update.number or lesson.has_diverged(update)):  # J(θ) has not moved yet
        return
    with section():
        start, now = await_result(objective_values(session.objective, lesson.update(0).before, update.before))
        if warning := about_divergence(start, now, lesson.settings.lr, lesson.has_diverged(update)):
            st.warning(shown(warning))
