"""A run's name, given before it starts or afterwards. It is the workspace's, and never in the URL."""

import streamlit as st

from embedcore.errors import InputError
from embedcore.workspace.item import checked_name
from embedui.frame import drafts, folds, news
from embedui.frame.language import tr
from embedui.work import own_runs
from embedui.work.runs import Recipe
from embedui.work.shelf import shelf

USED, DRAFT = "run-names-used", "run-name"


def _key() -> str:
    return f"run-name-{st.session_state.get(USED, 0)}"


def ask_name() -> str:
    return st.text_input(
        tr("Name of the run"),
        placeholder=tr("Name this run (optional)"),
        label_visibility="collapsed",
        **drafts.widget(_key(), DRAFT),
    )


def typed_name() -> str:
    return checked_name(st.session_state.get(_key(), ""))


def clear_name() -> None:
    """Or the next run would get it too."""
    drafts.forget(DRAFT)
    if st.session_state.get(_key()):
        st.session_state[USED] = st.session_state.get(USED, 0) + 1


def _rename(recipe: Recipe, key: str) -> None:
    try:
        name = checked_name(st.session_state[key])
        if shelf().workspace.get(str(recipe)):
            shelf().workspace.update(str(recipe), name)
        elif name:  # a link showed it, and now it is worth keeping
            own_runs.keep(recipe, name)
    except InputError as error:
        news.tell(error.message, lasting=True)


def offer_renaming(recipe: Recipe) -> None:
    name = shelf().name_of(str(recipe))
    key = f"rename-{recipe}-{name}"
    with folds.popover(tr("Rename"), "renaming", icon=":material/edit:", type="tertiary") as is_drawn:
        if not is_drawn:
            return
        st.text_input(
            tr("Name of the run"),
            name,
            key=key,
            placeholder=tr("none: it goes by its settings"),
            on_change=_rename,
            args=(recipe, key),
            width=320,
        )
