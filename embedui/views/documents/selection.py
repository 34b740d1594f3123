"""A lasso, a cluster or a search's results: what sets it apart, and saving it."""

import numpy as np
import streamlit as st

from embedcore.datasets.wordnet_categories import with_title
from embedcore.errors import Unsuited
from embedcore.maps.viewer_scene import Scene
from embedcore.messages import msg, msg_n
from embedui.figures.numbers import share
from embedui.frame import drafts, lazy_containers, url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.frame.sections import section
from embedui.jobs.request import Request
from embedui.queries.documents import Clusters, describe
from embedui.views.documents import captions, reading, saving
from embedui.views.documents.shown_map import ShownMap
from embedui.widgets import markup

LASSO, SEARCH = "lasso", "search"
DRAFT = "documents.lasso"  # it may be too long for a URL
EXAMPLES = 5


def keep_lasso(shown_map: ShownMap, points: list[int]) -> None:
    places = shown_map.places[points]
    drafts.save(DRAFT, (shown_map.collection.digest, places), places.nbytes)
    url.put(panel="selection", selection=LASSO)


def _lassoed(shown_map: ShownMap) -> np.ndarray:
    digest, places = drafts.get(DRAFT, ("", []))
    return np.flatnonzero(np.isin(shown_map.places, places if digest == shown_map.collection.digest else []))


def _pick_members(shown_map: ShownMap, clusters: Clusters, query: str) -> np.ndarray:
    """The selection's points."""
    options: dict[str, str] = {}
    if len(lassoed := _lassoed(shown_map)):
        options[LASSO] = msg_n("Lasso: {count:,} document", "Lasso: {count:,} documents", len(lassoed))
    elif url.get("selection") == LASSO:
        st.caption(tr("That lasso is not on this map. A lasso stays in the browser that drew it."))
    options |= {SEARCH: msg("Highlighted search results")} if query else {}
    labels = clusters.labels[shown_map.rows]
    options |= {str(i + 1): msg("Cluster {name}", name=clusters.names[i]) for i in np.unique(labels)}
    chosen = url.select(msg("Selection"), "selection", options, label_visibility="collapsed")
    if chosen == SEARCH:
        return np.sort(reading.need_hits(shown_map, query).lit)
    return lassoed if chosen == LASSO else np.flatnonzero(labels == int(chosen) - 1)


def _shares_table(heading: str, names: list[str], found: dict[str, list], key: str) -> None:
    inside, outside = tr("selected"), tr("others")
    listed = {
        heading: names,
        inside: list(map(share, found["share"])),
        outside: list(map(share, found["share_elsewhere"])),
    }
    if names:
        markup.table(listed, key, title=heading, written=[inside, outside])


def show_selection(
    corpus: str, source: str, shown_map: ShownMap, clusters: Request[Clusters], query: str
) -> Scene:
    collection, members = shown_map.collection, _pick_members(shown_map, await_result(clusters), query)
    if not len(members):
        raise Unsuited("No document is selected.")
    words, values = await_result(describe(collection, shown_map.places, members))
    st.markdown(plain(captions.about_selection(len(members), len(shown_map.rows), words)))
    with lazy_containers.popover(tr("Save or contrast"), "documents-save") as is_drawn, section():
        if is_drawn:
            saving.offer_selection(corpus, source, collection, shown_map.places[members])
    _shares_table(tr("distinctive word"), words["word"], words, "distinctive-words")
    pairs = zip(values["column"], values["value"], strict=True)
    named: list[str] = [
        msg("{column} = {value}", column=column, value=with_title(str(value))) for column, value in pairs
    ]
    _shares_table(tr("distinctive value"), named, values, "distinctive-values")
    some = np.sort(np.random.default_rng(0).permutation(members)[:EXAMPLES])
    listed = {
        tr("no."): list(map(str, shown_map.positions[some])),
        tr("some of the selected documents"): collection.snippets(
            shown_map.places[some], reading.LISTED_CHARS
        ),
    }
    markup.table(listed, "selected", lambda at: url.put(document=at, panel="document"), tr("Selection"))
    st.caption(
        tr(
            "The tables give the share of documents that have each word or value, in order of keyness. "
            "To select your own, press **Lasso** on the map and draw around some points."
        )
    )
    return {"highlighted": members}
