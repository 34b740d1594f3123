"""Choosing the corpus, its document vectors and their projection."""

import streamlit as st

from embedcore.context.loading import available_encoders
from embedcore.context.occurrences import is_chinese
from embedcore.documents.collection import Collection
from embedcore.documents.representations import BAGS, TFIDF
from embedcore.maps.projection import PROJECTIONS, Layout
from embedcore.messages import msg
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import tr
from embedui.frame.navigation import PAGES
from embedui.queries import documents, encoders
from embedui.queries.documents import Embedded
from embedui.session import runs
from embedui.session.current import quick_run, token_count
from embedui.session.vectors_ref import VectorsRef
from embedui.widgets.pickers import pick_corpus, select_fitted, vector_options

EXAMPLE = "definitions"
ENCODER = "encoder-"  # before its name, in a URL
ENOUGH_TO_TRAIN = 500_000  # tokens; with fewer, a corpus's own word vectors are worse than its TF-IDF
MAX_SEED = 9999


def pick_collection() -> str:
    resets = PAGES["documents"].parameters.per_corpus.split()
    return pick_corpus(EXAMPLE, resets=resets, width=280, room=380, label_visibility="collapsed")


def own_word_vectors(corpus: str) -> str:
    """The id of the word vectors that suit a corpus, for want of a choice."""
    return runs.DEFAULT if corpus in (EXAMPLE, "glosses") else quick_run(corpus)


def source_options(corpus: str, linked: list[str]) -> dict[str, str]:
    """Every source of document vectors, as labels by id."""
    means = vector_options([own_word_vectors(corpus), *linked])
    return {
        **BAGS,
        **{name: msg("Mean of {vectors}", vectors=label) for name, label in means.items()},
        **{
            ENCODER + name: msg("Encoder {name}", name=own.label)
            for name, own in available_encoders().items()
        },
    }


def pick_source(corpus: str) -> str:
    own = own_word_vectors(corpus)
    default = own if own == runs.DEFAULT or token_count(corpus) >= ENOUGH_TO_TRAIN else TFIDF
    options = source_options(corpus, [url.get("vectors")])
    return select_fitted(msg("Document vectors"), "vectors", options, default, 170, 370, resets=["page"])


def need_embedded(collection: Collection, source: str) -> Embedded:
    if source in BAGS:
        return documents.need_embedded(collection, source)
    if not source.startswith(ENCODER):
        return documents.need_embedded(collection, VectorsRef(source).vectors())
    model, common = (
        available_encoders()[name := source.removeprefix(ENCODER)],
        collection.flat.vocabulary.words[:20],
    )
    if 2 * sum(map(is_chinese, common)) > len(common) and "zh" not in model.languages:
        st.warning(
            tr(
                "{name} was not trained on Chinese, so its vectors are unreliable here.",
                name=plain(model.label),
            )
        )
    encoders.require_encoder(name)
    return documents.need_embedded(collection, model)


def pick_layout() -> Layout:
    """For a popover."""
    usual = Layout()
    method = url.select(msg("Projection"), "method", PROJECTIONS)
    seed = url.number(msg("Seed"), "seed", usual.seed, 0, MAX_SEED)
    if method == "pca":
        return Layout(method, seed=seed)
    label = msg("Number of neighbours") if method == "umap" else msg("Perplexity")
    neighbours, gap = url.number(label, "neighbours", usual.neighbours, 2, 200), usual.min_dist
    if method == "umap":
        gap = url.number(msg("Minimum distance"), "min_dist", gap, 0.0, 0.99, step=0.05)
    return Layout(method, 2, seed, neighbours, gap)
