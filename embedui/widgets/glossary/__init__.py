"""The glossary. In the browser, glossary.js marks the first use of each term in a page's prose."""

import json
from pathlib import Path

import streamlit as st

from embedui.frame.language import shown, tr
from embedui.widgets.glossary import bias, documents, evaluation, statistics, training, vectors

SUBJECTS = (vectors, training, evaluation, statistics, bias, documents)


def script() -> str:
    data = {
        "title": tr("Glossary"),
        "find": tr("Find a term"),
        "close": tr("Close"),
        "label": tr("Definition of {term}", term="%s"),
        "subjects": [[shown(part.TITLE), [term.entry() for term in part.TERMS]] for part in SUBJECTS],
    }
    # Streamlit's sanitiser drops a script that seems to hold a tag.
    as_json = json.dumps(data, ensure_ascii=False).replace("<", r"\u003c")
    code = Path(__file__).with_name("glossary.js").read_text("utf-8")
    return f"{{{code}(window.glossary ??= new Glossary()).load({as_json});}}"


def button() -> None:
    """Opens the whole glossary. The script takes the click, so it starts no rerun."""
    st.button(tr("Glossary"), icon=":material/menu_book:", key="glossary", width="stretch")
