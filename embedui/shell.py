"""The frame around every page: navigation, heading, walkthrough and URL state."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import streamlit as st

from embedui.frame import access, awaiting, language, news, url
from embedui.frame.fixed_parts import fixed_part
from embedui.frame.language import shown, tr
from embedui.frame.navigation import PAGES, link
from embedui.frame.sections import section
from embedui.frame.turns import TURNS
from embedui.queries import warm_up
from embedui.session import page_sources, session_workspace
from embedui.walkthrough import guide
from embedui.widgets import current_data, displaced_text, first_words, language_switch, workspace_notices
from embedui.widgets.figure_menu import menu
from embedui.work import following

# On one line, as Streamlit looks at the indentation of each at every rerun.
STYLE = f"<style>{' '.join(Path(__file__).with_name('style.css').read_text('utf-8').split())}</style>"
KEYS = (Path(__file__).parent / "frame" / "keys.js").read_text("utf-8")


@contextlib.contextmanager
def page(name: str) -> Iterator[None]:
    with TURNS.taken():
        yield from _around(name)


def _around(name: str) -> Iterator[None]:
    language.arrive(url.went_back())
    about = PAGES[name]
    title = shown(about.title) if name == "home" else tr("{page} · Word Vector Lab", page=about.title)
    st.set_page_config(title, "🧭", layout="wide", initial_sidebar_state=200)
    access.stop_unless_allowed()
    warm_up.before_the_first_page()
    awaiting.begin_page()
    st.html(STYLE)
    with st.container(key="unseen"):
        st.html(f"<script>{KEYS}{language_switch.script()}</script>", unsafe_allow_javascript=True)
        session_workspace.open_workspace()
        menu.install(name)
    following.arrive(name)
    with section():
        _sidebar()
    with st.container(horizontal=True, vertical_alignment="bottom", key="heading"), section():
        st.title(shown(about.title), anchor=False, width="content")
        st.markdown(shown(about.question), width="content")
        guide.presenter_controls()
    with (above := st.container()), section():
        guide.bar()
    page_sources.reset()
    with st.container(key="page"), section():
        yield
    with above, section():
        first_words.note_those_in_use()
    displaced_text.offer_back()
    url.publish()
    workspace_notices.gather()
    news.show()
    awaiting.end_page()
    warm_up.start()


def _links() -> None:
    group = ""
    for name, about in PAGES.items():
        if about.group != group:
            group = about.group
            st.caption(shown(group))
        link(name, tr("Home") if name == "home" else None)


def _sidebar() -> None:
    with st.sidebar:
        fixed_part(("pages", url.page(), *language.in_links()), _links)
        with st.container(gap="xsmall"):
            guide.sidebar_controls()
            language_switch.show()
        current_data.show()
