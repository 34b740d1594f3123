"""Pairs of near-duplicates with their differences and labels, and the corpus without them."""

import math

import numpy as np
import streamlit as st

from embedcore.datasets.wordnet_categories import with_title
from embedcore.documents import copies
from embedcore.documents.collection import Collection
from embedcore.documents.copies import ADDED, REMOVED, SAME, Copies
from embedcore.messages import msg
from embedcore.text.corpus import Corpus
from embedui.figures.numbers import fixed
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import escape, plain
from embedui.frame.language import tr
from embedui.frame.sections import section
from embedui.queries.documents import documents_file, find_copies
from embedui.views.documents import captions, columns, saving
from embedui.widgets import markup
from embedui.widgets.buttons import download_button

ON_A_PAGE = 10
MAX_CHARS, CONTEXT_CHARS, EDIT_CHARS = (
    50_000,
    90,
    400,
)  # of a text; at each end of an unchanged run; of an edit
TAGS = {SAME: "span", REMOVED: "del", ADDED: "ins"}


def _difference(first: str, second: str) -> str:
    parts = []
    for kind, text in copies.difference(first[:MAX_CHARS], second[:MAX_CHARS]):
        end = CONTEXT_CHARS if kind == SAME else EDIT_CHARS
        kept = text if len(text) <= 2 * end + 20 else f"{text[:end]} […] {text[-end:]}"
        parts.append(f"<{TAGS[kind]}>{escape(kept)}</{TAGS[kind]}>")
    return "".join(parts) + " […]" * (max(len(first), len(second)) > MAX_CHARS)


def _pair(collection: Collection, found: Copies, pair: int, label: str | None, differs: bool) -> str:
    places = found.pairs[:, pair]
    (first, second), texts = collection.positions[places].tolist(), collection.texts(places)
    facts = [
        tr("Documents {first} and {second}", first=str(first), second=str(second)),
        tr("group {number}", number=str(found.groups[pair])),
        tr("similarity {value}", value=fixed(found.similarities[pair], 2)),
        *[tr("identical")] * (texts[0] == texts[1]),
    ]
    heading = " · ".join(map(escape, facts))
    if label and differs:
        one, other = map(with_title, collection.cells(label, places))
        said = tr("labels differ: {first} and {second}", first=one, second=other)
        heading += f" · <mark>{escape(said)}</mark>"
    body = f'<div class="wv-note">{heading}</div><div dir="auto">{_difference(*texts)}</div>'
    return f'<div class="wv-pair">{body}</div>'


def _offer_files(collection: Collection, found: Copies, label: str | None) -> None:
    name, kept = (
        tr("{name} (without duplicates)", name=collection.corpus.name),
        copies.originals_of(collection, found),
    )
    share = collection.lengths[found.pairs].sum() / collection.flat.token_count
    pairs = documents_file(
        "near-duplicates.csv",
        lambda: copies.pairs_csv(copies.pair_table(collection, found, label, differences=True)),
        collection,
        5 * share,
    )
    with st.container(horizontal=True), section():
        download_button(tr("All the pairs (CSV)"), pairs)
        saving.offer_csv(tr("Without duplicates (CSV)"), collection, kept, name)
        saving.offer_corpus(tr("Save a corpus without duplicates"), collection, kept, name)


def show_duplicates(name: str, corpus: Corpus) -> None:
    collection, label, only_differing = columns.need_collection(corpus), None, False
    with (row := st.container(horizontal=True, vertical_alignment="bottom", gap="medium")):
        about = msg(
            "The share of the shorter document's tokens that lie in word 4-grams which the other has too. "
            "A stock phrase, or a short quotation in a long document, does not count."
        )
        threshold = url.slider(
            msg("Minimum similarity"),
            "threshold",
            copies.THRESHOLD,
            0.5,
            1.0,
            ["page"],
            step=0.05,
            width=220,
            help=about,
        )
        if collection.label_columns:
            label = columns.label_column(corpus)
            only_differing = url.toggle(msg("Only pairs whose labels differ"), "differ", resets=["page"])
    found = await_result(find_copies(collection, threshold))
    differs = found.disagreements(collection.values(label)) if label else np.zeros(len(found.groups), bool)
    counts = captions.CopyCounts(
        len(collection), len(found.groups), found.group_count, found.member_count, len(found.redundant)
    )
    st.markdown(plain(captions.about_copies(counts, label, int(differs.sum()), collection.note)))
    if not counts.pairs:
        return
    _offer_files(collection, found, label)
    if not len(listed := np.flatnonzero(differs) if only_differing else np.arange(counts.pairs)):
        return
    with row:
        pages = math.ceil(len(listed) / ON_A_PAGE)
        page = url.number(msg("Page"), "page", 1, 1, pages, width=130) if pages > 1 else 1
    pairs = listed[(page - 1) * ON_A_PAGE :][:ON_A_PAGE]
    key = (
        f"<del>{escape(tr('only in the first document'))}</del> <ins>{escape(tr('only in the second'))}</ins>"
    )
    html = "".join(_pair(collection, found, pair, label, differs[pair]) for pair in pairs)
    markup.show(f'<div class="wv-pair">{key}</div>{html}', "pairs", save=False)
