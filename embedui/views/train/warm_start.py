"""Continued training: choosing the initial vectors, and the words that moved most."""

import streamlit as st

from embedcore.errors import InputError, Unsuited
from embedcore.messages import msg
from embedcore.methods.registry import METHODS
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.run_spec import RunSpec
from embedui.frame import lazy_containers, url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.queries.comparison import find_moved_words
from embedui.session.run_manager import get_run_manager
from embedui.session.vectors_ref import VectorsRef
from embedui.views.train.captions import about_movement
from embedui.widgets import markup
from embedui.widgets.pickers import select_fitted, vector_options

LISTED = 8
NEAREST = 4


def _options() -> dict[str, str]:
    """A run without the setting dim has sparse counts."""
    dense = {
        name: label
        for name, label in vector_options([url.get("init")]).items()
        if not (spec := VectorsRef(name).spec) or "dim" in METHODS[spec.method].settings.specs()
    }
    return {"": msg("Random vectors")} | dense


def pick_initial_vectors(method: str) -> str:
    """The id of the vectors to go on from, or nothing."""
    if not METHODS[method].supports_warm_start:
        return ""
    with lazy_containers.expander(
        tr("Continue training earlier vectors"), "going-on", bool(url.get("init"))
    ) as is_drawn:
        if not is_drawn:
            return ""
        about = tr(
            "The earlier vectors keep all their words, and are updated slowly. This corpus's new"
            " words are added and trained with them."
        )
        return select_fitted(
            tr("Start from"), "init", _options(), room=290, resets=["dim", "output"], help=about
        )


def show_moved_words(spec: RunSpec, vectors: Vectors) -> None:
    try:
        earlier = get_run_manager().initial_vectors(spec)
    except InputError as error:
        raise Unsuited(
            msg(
                "The vectors from which this run continued training cannot be opened, so the words that"
                " moved are not shown."
            )
        ) from error
    if earlier is None:
        return
    found, (before, after) = await_result(find_moved_words(earlier, vectors, LISTED, NEAREST))
    st.write(shown(about_movement(found, [plain(word) for word in found.new[:LISTED]])))
    if found.furthest:
        columns = {
            tr("word"): [word for word, _ in found.furthest],
            tr("cosine to its earlier vector"): [cosine for _, cosine in found.furthest],
            tr("nearest neighbours before"): [shown(msg("{words}", words=words)) for words in before],
            tr("nearest neighbours now"): [shown(msg("{words}", words=words)) for words in after],
        }
        markup.table(columns, "moved", title=tr("The words that moved most"))
