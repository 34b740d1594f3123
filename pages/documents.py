"""A collection of documents: its map, its copies and its classifier."""

from embedcore.datasets.catalogue import LESSONS
from embedcore.messages import msg
from embedui.frame.navigation import APPLY, Page, Parameters
from embedui.session.current import CurrentData


def follow(now: CurrentData) -> dict[str, str]:
    """A lesson has too few documents for a map."""
    return (
        {"corpus": "", "vectors": ""}
        if now.corpus in LESSONS
        else {"corpus": now.corpus, "vectors": now.chosen}
    )


PAGE = Page(
    title=msg("Documents"),
    question=msg("What is in a collection of documents?"),
    icon="topic",
    group=APPLY,
    follow=follow,
    parameters=Parameters(
        per_corpus="colour document filter label models only page panel selection vectors "
        "listed predicted true",
        other="clusters column differ k method min_dist name neighbours query save seed threshold value "
        "every input model part source texts",
    ),
)

if __name__ == "__main__":
    import streamlit as st

    from embedui import shell
    from embedui.frame import url
    from embedui.session import runs
    from embedui.views.documents import classifier, comparison, controls, document_map, duplicates

    VIEWS = {
        "map": (msg("Document map"), document_map.show_map_view),
        "compare": (msg("Compare vectors"), comparison.show_comparison),
        "duplicates": (msg("Near-duplicates"), duplicates.show_duplicates),
        "classifier": (msg("Classifier"), classifier.show_classifier),
    }

    with shell.page("documents"):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            view = url.tabs({name: label for name, (label, _) in VIEWS.items()}, resets=["page"])
            name = controls.pick_collection()
        VIEWS[view][1](name, runs.need_corpus(name))
