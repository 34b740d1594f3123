"""Several kinds of document vectors side by side, each scored by how well it keeps a label together."""

import streamlit as st

from embedcore.documents.representations import COUNTS, TFIDF
from embedcore.documents.scoring import NEIGHBOURS, LabelScores, label_codes
from embedcore.errors import InputError
from embedcore.maps.viewer_scene import documents_title
from embedcore.messages import msg
from embedcore.text.corpus import Corpus
from embedui.figures.numbers import fixed
from embedui.frame import lazy_containers, url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.frame.sections import section
from embedui.queries.documents import Embedded, score_labels
from embedui.views.documents import captions, columns, controls, reading
from embedui.views.documents.shown_map import need_map
from embedui.widgets import markup
from embedui.widgets.map_viewer import show_map

MOST, MAX_NEIGHBOURS = 4, 100


def _scores_table(scores: LabelScores, embedded: dict[str, Embedded], label: str) -> None:
    precision, interval = tr("precision at {k}", k=scores.k), tr("95% interval")
    listed = {
        tr("document vectors"): [*embedded, tr("Random neighbours")],
        precision: [*scores.scores, scores.chance],
        interval: [*(f"{fixed(low)}–{fixed(high)}" for low, high in scores.intervals), None],
        tr("without a vector"): [
            *(len(own.collection) - len(own.vectors) for own in embedded.values()),
            None,
        ],
    }
    title = tr("Nearest neighbours with the same “{label}”", label=label)
    markup.table(listed, "scores", title=title, bars=[precision], written=[interval])


def show_comparison(name: str, corpus: Corpus) -> None:
    collection, label = columns.need_collection(corpus), None
    options = controls.source_options(name, url.get("models").split("|"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        default = [COUNTS, TFIDF, controls.own_word_vectors(name)]
        sources = url.multiselect(msg("Document vectors"), "models", options, default, MOST, wrap=True)
        if collection.label_columns:
            label = columns.label_column(corpus)
        with lazy_containers.popover(tr("More"), "documents-more"):
            k = url.number(msg("Neighbours in the score"), "k", NEIGHBOURS, 1, MAX_NEIGHBOURS)
            layout = controls.pick_layout()
    if not sources:
        raise InputError("Choose at least one kind of document vectors.")
    embedded = {}
    for source in sources:
        with section():  # one that is refused or unfinished leaves the others
            embedded[options[source]] = controls.need_embedded(collection, source)
    if not embedded:
        return
    with section():
        if label is None:
            st.info(plain(columns.NO_LABELS))
        else:
            scores = await_result(score_labels(list(embedded.values()), label_codes(collection, label), k))
            left, right = st.columns([3, 2], gap="medium")
            with left:
                _scores_table(scores, embedded, label)
            right.markdown(plain(captions.about_scores(scores, list(embedded), label)))
            right.caption(plain(captions.about_scoring(scores)))
    position = url.get_number("document", -1, 0, int(collection.positions[-1]))
    across = 2 if len(embedded) == MOST else len(embedded)
    cells = [cell for _ in range(len(embedded) // across) for cell in st.columns(across)]
    for number, (cell, (title, own)) in enumerate(zip(cells, embedded.items(), strict=True)):
        with cell, section():
            st.markdown(f"**{plain(title)}**")
            canvas, shown_map = st.container(), need_map(own, layout)
            scene = shown_map.scene | (shown_map.colours(label) if label else {})
            scene |= reading.marks(shown_map, position)[0]
            heading = msg("{title} · {corpus}", title=documents_title(len(shown_map.rows)), corpus=title)
            with canvas:
                show_map(scene, f"documents-map-{number}", 400, title=heading, on_point=shown_map.choose)
    if position in collection.positions:
        reading.show_text(collection, int(collection.places_of([position])[0]))
    else:
        st.caption(tr("Click a point to find the same document on every map."))
