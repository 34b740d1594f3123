"""Reading documents beside the map: one with its row and its nearest, and the results of a search."""

import math
from typing import NamedTuple

import numpy as np
import streamlit as st

from embedcore.counts.retrieval import Hits, best_hits
from embedcore.datasets.wordnet_categories import with_title
from embedcore.documents.collection import Collection, shortened
from embedcore.errors import Unsuited
from embedcore.maps.viewer_scene import Scene
from embedcore.messages import msg
from embedui.figures.text import note
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import escape, plain
from embedui.frame.language import tr
from embedui.queries.documents import find_nearest, search
from embedui.views.documents import captions
from embedui.views.documents.shown_map import ShownMap
from embedui.widgets import markup

NEAREST, ON_A_PAGE, MIN_LIT = 5, 8, 50
LISTED_CHARS, MAX_CHARS, MAX_CELLS = 110, 50_000, 50
OPENING_DOCUMENTS = {"definitions": 4884}  # espresso


def _choose(position: str) -> None:
    url.put(document=position)


def hits_table(shown_map: ShownMap, hits: Hits, key: str, title: str) -> None:
    points, cosines = map(list, zip(*hits, strict=True))
    listed = {
        tr("no."): list(map(str, shown_map.positions[points])),
        title: shown_map.collection.snippets(shown_map.places[points], LISTED_CHARS),
        tr("cosine"): cosines,
    }
    markup.table(listed, key, _choose, title)


def show_text(collection: Collection, place: int) -> None:
    """With its source and its row."""
    (text,) = collection.texts([place])
    rest = note(tr("The first {shown:,} of {total:,} characters.", shown=MAX_CHARS, total=len(text)))
    cells = ((name, collection.cells(name, [place])[0]) for name in list(collection.columns)[:MAX_CELLS])
    row = "".join(
        f'<tr><th scope="row">{escape(name)}</th><td>{escape(with_title(shortened(cell, 300)))}</td></tr>'
        for name, cell in cells
    )
    html = (
        f'<div class="wv-scroll wv-document" dir="auto">{escape(text[:MAX_CHARS])}</div>'
        + rest * (len(text) > MAX_CHARS)
        + f'<div class="wv-note">{escape(collection.source(place))}</div>'
        + f'<div class="wv-scroll wv-document-row"><table class="wv-table"><tbody>{row}</tbody></table></div>'
        * bool(row)
    )
    markup.show(html, "document", save=False)


def chosen_place(collection: Collection, default: int) -> int:
    """Draws the box for a document's position."""
    low, high = collection.positions[[0, -1]].tolist()
    about = msg("Its position in the corpus's table, from 0. A click on the map also chooses one.")
    position = url.number(msg("Document number"), "document", default, low, high, help=about)
    return int(collection.places_of([position])[0])


def marks(shown_map: ShownMap, position: int) -> tuple[Scene, Hits]:
    """A document and its nearest, if it is on the map."""
    if (point := shown_map.point_of(position)) is None:
        return {}, []
    hits = await_result(find_nearest(shown_map.embedded, int(shown_map.rows[point]), NEAREST, shown_map.rows))
    return {"selected": point, "neighbours": [other for other, _ in hits]}, hits


def show_document(shown_map: ShownMap, corpus: str) -> Scene:
    collection, vectors = shown_map.collection, shown_map.embedded.vectors
    opening = shown_map.point_of(OPENING_DOCUMENTS.get(corpus, 0)) or 0
    place = chosen_place(collection, int(shown_map.positions[opening]))
    show_text(collection, place)
    scene, hits = marks(shown_map, int(collection.positions[place]))
    if hits:
        hits_table(shown_map, hits, "nearest", tr("nearest documents"))
    reason = None if vectors.row_of(place) is not None else vectors.reason_for(collection.lengths[place])
    st.caption(plain(captions.about_nearest(len(hits), bool(scene), reason)))
    return scene


class Results(NamedTuple):
    cosines: np.ndarray  # of each point
    lit: np.ndarray  # the points that are highlighted

    @property
    def matches(self) -> int:
        return int(np.count_nonzero(self.cosines > 0))


def need_hits(shown_map: ShownMap, query: str) -> Results:
    """Nearly every document is a little like a query in meaning, so only the best are highlighted."""
    cosines = await_result(search(shown_map.embedded, query))[shown_map.rows]
    if isinstance(shown_map.embedded.source, str):
        return Results(cosines, np.flatnonzero(cosines > 0))
    most = max(min(MIN_LIT, len(cosines) // 10), ON_A_PAGE * url.get_number("page", 1, 1, len(cosines)))
    return Results(cosines, np.array([point for point, _ in best_hits(cosines, 0, most)], int))


def show_results(shown_map: ShownMap, query: str) -> Scene:
    if not query:
        raise Unsuited("Type a word or a phrase in the search box above the map.")
    results, by_keyword = need_hits(shown_map, query), isinstance(shown_map.embedded.source, str)
    st.markdown(plain(captions.about_search(results.matches, len(results.lit), by_keyword)))
    if not results.matches:
        return {}
    pages = math.ceil(results.matches / ON_A_PAGE)
    page = url.number(msg("Page"), "page", 1, 1, pages, width=130) if pages > 1 else 1
    hits = best_hits(results.cosines, (page - 1) * ON_A_PAGE, ON_A_PAGE)
    hits_table(shown_map, hits, "results", tr("documents like “{query}”", query=shortened(query, 40)))
    listed = [int(shown_map.positions[point]) for point, _ in hits]
    if (position := url.get_number("document", -1, 0, max(listed))) not in listed:
        return {"highlighted": results.lit}
    show_text(shown_map.collection, int(shown_map.collection.places_of([position])[0]))
    return {"highlighted": results.lit, "selected": shown_map.point_of(position)}
