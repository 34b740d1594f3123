"""The home page."""

import streamlit as st

from embedui import shell
from embedui.frame.language import tr
from embedui.frame.navigation import PAGES, link
from embedui.frame.sections import section
from embedui.views.home.try_a_word import try_a_word
from embedui.walkthrough import guide

with shell.page("home"):
    st.write(
        tr(
            "A word vector is a list of numbers, learned from text, that puts words of like meaning close "
            "together. Here you can step through how they are learned, train your own in seconds, and "
            "explore the result."
        )
    )
    demo, path = st.columns([1, 1], gap="large")
    with path:
        st.subheader(tr("The path through the lessons"), anchor=False)
        guide.offer_lectures()
        for name, about in list(PAGES.items())[1:]:
            link(name, tr("**{page}** · {question}", page=about.title, question=about.question))
    with demo, section():
        try_a_word()
