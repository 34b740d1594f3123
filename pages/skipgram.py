"""One skip-gram update in real numbers, and the objective that it serves."""

from embedcore.messages import msg
from embedui.frame.navigation import LEARN, Page, Parameters
from embedui.session.page_defaults import follow_lesson

PAGE = Page(
    title=msg("Skip-gram"),
    question=msg("How does one prediction change the word embeddings?"),
    icon="footprint",
    group=LEARN,
    is_lesson=True,
    follow=follow_lesson,
    parameters=Parameters(
        per_corpus="update picks",
        other="answer centre dim drawn layout loss lr negatives of other_answer outside predict seed "
        "solution stage tolerance U V window",
    ),
)

if __name__ == "__main__":
    from functools import partial

    import streamlit as st
    from streamlit.delta_generator import DeltaGenerator

    from embedcore.text.corpus import Corpus
    from embedcore.trace.lesson import LessonSettings
    from embedui import shell
    from embedui.frame import url
    from embedui.frame.language import shown
    from embedui.frame.sections import fragment
    from embedui.stepper.lesson_corpus import note_excerpt
    from embedui.stepper.skipgram_stages import SYMBOLS
    from embedui.views.skipgram import objective, playback
    from embedui.views.skipgram.gradient_check import show_answer_check, show_gradient_check
    from embedui.views.skipgram.one_update import show_update
    from embedui.views.skipgram.playback import choose_lesson, open_playback

    VIEWS = {
        "update": (msg("One update"), show_update),
        "objective": (msg("The objective"), objective.show_objective),
        "batch": (msg("Full batch"), objective.show_full_batch),
        "check": (msg("Gradient check"), show_gradient_check),
        "converge": (msg("u and v"), objective.show_convergence),
    }

    def lesson(view: str) -> None:
        note_excerpt()
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            moves = st.container(horizontal=True, width="content")
            with st.container(horizontal=True, vertical_alignment="center", width="content"):
                corpus, settings = choose_lesson()
        draw = partial(at_its_update, view, corpus, settings, moves)
        if view == "update":
            fragment(draw)
        else:
            draw()

    def at_its_update(view: str, corpus: Corpus, settings: LessonSettings, moves: DeltaGenerator) -> None:
        session = open_playback(corpus, settings)
        with moves:
            if view == "update":
                playback.step_buttons(session)
            playback.run_buttons(session)
        VIEWS[view][1](session)
        if view != "update":  # which has them under its stages
            st.caption(shown(SYMBOLS))
        playback.keep_playing(session)

    with shell.page("skipgram"):
        view = url.tabs(
            {name: label for name, (label, _) in VIEWS.items()} | {"homework": msg("Check your work")}
        )
        if view == "homework":
            show_answer_check()
        else:
            lesson(view)
