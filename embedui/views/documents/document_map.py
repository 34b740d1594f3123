"""The map of the documents, beside one document, a search's results or a selection."""

from functools import partial

import numpy as np
import streamlit as st

from embedcore.documents.collection import Collection
from embedcore.documents.distinctive import CLUSTERS, MAX_CLUSTERS
from embedcore.documents.document_map import map_notes, points_csv
from embedcore.maps.viewer_scene import Scene, documents_title
from embedcore.messages import msg
from embedcore.text.corpus import Corpus
from embedui.frame import lazy_containers, url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import tr, tr_n
from embedui.frame.sections import section
from embedui.queries.contrast import find_groupings
from embedui.queries.documents import documents_file, find_clusters
from embedui.session import runs
from embedui.views.documents import captions, columns, controls, reading, selection
from embedui.views.documents.shown_map import ShownMap, need_map
from embedui.widgets import markup
from embedui.widgets.buttons import download_button
from embedui.widgets.exports import file_stem
from embedui.widgets.map_viewer import offline_map, show_map

REGIONS, BY_CLUSTER = "(regions)", "(clusters)"  # in brackets, as no column is likely to be
PANELS = {"document": msg("Document"), "search": msg("Search results"), "selection": msg("Selection")}


def _pick_colour(collection: Collection) -> str:
    options: dict[str, str] = {REGIONS: msg("Regions of the map"), BY_CLUSTER: msg("k-means clusters")}
    options |= {name: name for name in collection.columns}
    return url.select(
        msg("Colour by"), "colour", options, next(iter(collection.label_columns), None), width=170
    )


def _left_out(shown_map: ShownMap) -> None:
    collection = shown_map.collection
    places, reasons = shown_map.embedded.vectors.left_out(collection)
    if not len(places):
        return
    title = tr_n(
        "{count:,} document that is not on the map",
        "{count:,} documents that are not on the map",
        len(places),
    )
    with lazy_containers.expander(title, "left-out") as is_drawn:
        if is_drawn:
            first = places[: markup.MAX_ROWS]
            listed = {
                tr("document"): list(map(str, collection.positions[first])),
                tr("reason"): reasons[: len(first)],
                tr("text"): collection.snippets(first, reading.LISTED_CHARS),
            }
            markup.table(listed, "left-out-table", title=title, height=300)
            make = partial(collection.csv, places, {"reason": reasons})
            download_button(
                tr("Save all of them as CSV"), documents_file("not-on-the-map.csv", make, collection)
            )


def _downloads(name: str, shown_map: ShownMap, scene: Scene, mask: np.ndarray | None) -> None:
    collection, stem = shown_map.collection, f"{file_stem(runs.corpus_label(name))}_documents"
    places = np.arange(len(collection)) if mask is None else np.flatnonzero(mask)
    make = partial(points_csv, collection, shown_map.embedded.vectors.places, shown_map.found.points, places)
    with st.container(horizontal=True):
        download_button(
            tr("Documents and coordinates (CSV)"),
            documents_file(f"{stem}.csv", make, collection),
        )
        download_button(tr("Offline document map (HTML)"), offline_map(scene, None, stem))


def show_map_view(name: str, corpus: Corpus) -> None:
    collection = columns.need_collection(corpus)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source, colour = controls.pick_source(name), _pick_colour(collection)
        label = msg("Search by keyword") if source in controls.BAGS else msg("Search by meaning")
        query = url.text(
            label, "query", resets=["page", "panel"], width=230, placeholder=msg("A word or a phrase")
        )
        is_filtered = bool(url.get("filter") and url.get("only"))
        with st.popover(tr("Filter (on)") if is_filtered else tr("Filter"), key="documents-filter"):
            filters = st.container()
        with lazy_containers.popover(tr("More"), "documents-more"):
            layout = controls.pick_layout()
            count = url.number(
                msg("Number of clusters"), "clusters", CLUSTERS, 2, MAX_CLUSTERS, ["selection"]
            )
    groupings = await_result(find_groupings(collection.corpus))  # a closed popover would hide its progress
    with filters:
        mask = columns.pick_filter(collection, groupings)
    left, right = st.columns([2, 1])
    canvas, below = left.container(), left.container()
    with below:
        shown_map = need_map(controls.need_embedded(collection, source), layout, mask)
    clusters, scene = find_clusters(shown_map.embedded, count, layout.seed), dict(shown_map.scene)
    with right, st.container(key="beside-documents"):
        default = "search" if query else "document"
        panel = url.switch(msg("Beside the map"), "panel", PANELS, default, label_visibility="collapsed")
        with section():
            if panel == "selection":
                scene |= selection.show_selection(name, source, shown_map, clusters, query)
            elif panel == "search":
                scene |= reading.show_results(shown_map, query)
            else:
                scene |= reading.show_document(shown_map, name)
                scene |= {"highlighted": reading.need_hits(shown_map, query).lit} if query else {}
    with below:
        with section():
            if colour == BY_CLUSTER:
                scene |= shown_map.colours_of(*await_result(clusters))
            elif colour != REGIONS:
                scene |= shown_map.colours(colour)
        scene["notes"] = notes = map_notes(collection, shown_map.embedded.vectors, shown_map.found)
        st.caption(plain(captions.about_map(len(shown_map.rows), len(shown_map.embedded.vectors), notes)))
        _left_out(shown_map)
        _downloads(name, shown_map, scene, mask)
    title = msg(
        "{title} · {corpus}", title=documents_title(len(shown_map.rows)), corpus=runs.corpus_label(name)
    )
    with canvas:
        lasso = partial(selection.keep_lasso, shown_map)
        show_map(scene, "documents-map", 480, title=title, on_point=shown_map.choose, on_points=lasso)
