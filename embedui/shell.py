"""The frame around every page: navigation, heading, walkthrough and URL state."""

import contextlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import streamlit as st

from embedui.classroom.bar import class_bar
from embedui.frame import access, awaiting, language, streamlit_internals, toasts, url
from embedui.frame.language import shown, tr
from embedui.frame.navigation import PAGES, link
from embedui.frame.rerun_queue import RERUN_QUEUE
from embedui.frame.sections import section
from embedui.queries import warm_up
from embedui.session import carried_words, membership, page_defaults, page_sources, session_workspace
from embedui.session.run_manager import get_run_manager
from embedui.walkthrough import guide
from embedui.widgets import figure_menu, glossary, notices, other_language, sidebar

# On one line, as Streamlit looks at the indentation of each at every rerun.
STYLE = f"<style>{' '.join(Path(__file__).with_name('style.css').read_text('utf-8').split())}</style>"
SCRIPTS = ("frame/url/history.js", "frame/keys.js")


@contextlib.contextmanager
def page(name: str) -> Iterator[None]:
    with RERUN_QUEUE.taken():
        yield from _draw_frame(name)


def _draw_frame(name: str) -> Iterator[None]:
    language.read_address(streamlit_internals.went_back())
    about = PAGES[name]
    title = shown(about.title) if name == "home" else tr("{page} · Word Vector Lab", page=about.title)
    st.set_page_config(title, "🧭", layout="wide", initial_sidebar_state=200)
    access.stop_unless_allowed()
    warm_up.before_the_first_page()
    awaiting.begin_page()
    st.html(STYLE)
    with st.container(key="unseen"):
        st.html(_script(language.current()), unsafe_allow_javascript=True)
        session_workspace.open_workspace()
        membership.take_up_attachments()
        get_run_manager().refresh()
        figure_menu.install(name)
    page_defaults.on_arrival(name)
    with section():
        _sidebar()
    with st.container(horizontal=True, vertical_alignment="bottom", key="heading"), section():
        st.title(shown(about.title), anchor=False, width="content")
        st.markdown(shown(about.question), width="content")
        guide.presenter_controls()
    with (above := st.container()), section():
        guide.bar()
    page_sources.reset()
    class_bar()
    with st.container(key="page"), section():
        with section():
            carried_words.drop_unknown()
        yield
    with above, section():
        other_language.offer_vectors()
        notices.note_truncated_vectors()
    notices.offer_replaced_text()
    url.publish()
    notices.queue_workspace_toasts()
    toasts.show_pending()
    awaiting.end_page()
    warm_up.start()


@cache
def _script(_language: str) -> str:
    """It is the same at every rerun, so Streamlit sends it to a browser once and then only its hash."""
    files = "".join((Path(__file__).parent / name).read_text("utf-8") for name in SCRIPTS)
    return f"<script>{files}{sidebar.script()}{glossary.script()}</script>"


def _links() -> None:
    group = ""
    for name, about in PAGES.items():
        if about.group != group:
            group = about.group
            st.caption(shown(group))
        link(name, tr("Home") if name == "home" else None)


def _sidebar() -> None:
    with st.sidebar:
        key = (url.page(), language.current(), *language.link_parameters())
        streamlit_internals.fixed_part(key, _links)
        with st.container(gap=None, key="tools"):
            guide.sidebar_controls()
            glossary.button()
        sidebar.show_language_switch()
        sidebar.show_current_data()
