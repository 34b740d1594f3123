"""Moving through the updates: Back and Next, running, playing and scrubbing."""

import time

import streamlit as st

from embedcore.trace.lesson import MAX_UPDATES
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.lessons import need_values
from embedui.stepper import deck
from embedui.views.skipgram.sentences import about_divergence
from embedui.views.skipgram.session import PLAYING, Session

PLAY_SECONDS = 0.6
_TICKED, _FURTHEST = "stepping.ticked", "stepping.furthest"


def step_buttons(session: Session) -> None:
    deck.step_buttons(session.move, session.reveal if session.course.predicting else None)


def run_buttons(session: Session) -> None:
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


def keep_playing(session: Session) -> None:
    if st.session_state.get(PLAYING):
        st.session_state[_TICKED] = time.monotonic()
        _tick(session)


@st.fragment(run_every=PLAY_SECONDS)
def _tick(session: Session) -> None:
    if st.session_state.get(PLAYING) and time.monotonic() - st.session_state[_TICKED] > PLAY_SECONDS / 2:
        # Slow at first, then faster, since later updates change less.
        session.run(1 + session.update.number // 20)
        st.rerun()


def history_slider(session: Session) -> None:
    lesson, done = session.lesson, session.update.number
    known, furthest = st.session_state.get(_FURTHEST, (None, 0))
    furthest = max(furthest if known == lesson.corpus.digest else 0, done, len(lesson.pairs))
    st.session_state[_FURTHEST] = (lesson.corpus.digest, furthest)
    url.slider(tr("Updates done"), "update", 0, 0, min(furthest, MAX_UPDATES), label_visibility="collapsed")


def divergence_lesson(session: Session) -> None:
    lesson, update = session.lesson, session.update
    with section():
        start, now = need_values(session.objective, lesson.update(0).before, update.before)
        if warning := about_divergence(start, now, lesson.settings.lr, lesson.has_diverged(update)):
            st.warning(shown(warning))
