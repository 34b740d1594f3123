"""The home page."""

from embedcore.messages import msg
from embedui.frame.navigation import Page, Parameters
from embedui.session.page_defaults import follow_beyond_lessons

PAGE = Page(
    title=msg("Word Vector Lab"),
    question=msg("How can a word vector, or word embedding, hold what a word means?"),
    icon="home",
    is_lesson=True,
    follow=follow_beyond_lessons,
    parameters=Parameters(words="word"),
)

if __name__ == "__main__":
    from embedui import shell
    from embedui.views.home.landing import show_entry_points, show_introduction, show_word_search

    with shell.page("home"):
        found = show_word_search()
        show_entry_points()
        show_introduction(found)

# `streamlit run` finds this assignment in the source, imports the file by its name, and serves `app`.
elif __name__ == "app":
    import streamlit as st

    from embedui.classroom.routes import LiveClasses

    live = LiveClasses()
    app = st.App(__file__, routes=live.routes(), lifespan=live.lifespan)
