"""The three ways in."""

import streamlit as st

from embedui.frame.language import tr
from embedui.frame.navigation import link
from embedui.walkthrough import guide

PYTHON = """\
import embedcore as ec
corpus = ec.load_corpus("glosses")
vectors = ec.train(corpus, "skipgram")
vectors.neighbours("coffee")"""  # not translated


def doors() -> None:
    with st.container(key="doors"):
        learn, own_text, python = st.columns([4.2, 2.3, 3], border=True)
    with learn:
        st.subheader(tr("Learn"), anchor=False)
        guide.offer_lectures()
    with own_text:
        st.subheader(tr("Use my text"), anchor=False)
        st.caption(tr("Paste or upload text in any language, train vectors on it, and map your own words."))
        link("files", tr("Add text"), view="text")
        link("files", tr("Open my own vectors"), view="vectors")
    with python:
        st.subheader(tr("Use Python"), anchor=False)
        st.code(PYTHON, language=None)
        st.caption(tr("Install it with **pip install .** in the project's folder."))
