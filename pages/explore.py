"""A query desk for any vectors."""

from embedcore.messages import msg
from embedui.frame.navigation import EXPERIMENT, Page, Parameters
from embedui.session.page_defaults import follow_vectors

PAGE = Page(
    title=msg("Explore"),
    question=msg("What do distances and directions between word embeddings mean?"),
    icon="explore",
    group=EXPERIMENT,
    follow=follow_vectors,
    parameters=Parameters(
        words="a b c expected word sum left right down up ambiguous base synonym antonym other page",
        other="allow female group k list male missed plot query rounds rule seeds start x y",
    ),
)

if __name__ == "__main__":
    import streamlit as st

    from embedui import shell
    from embedui.frame import url
    from embedui.frame.sections import fragment
    from embedui.views.explore import (
        context,
        guided,
        lexicon_expansion,
        old_links,
        queries,
        search,
        stability,
    )
    from embedui.widgets.other_language import with_offer
    from embedui.widgets.pickers import pick_vectors

    VIEWS = {
        "analogy": (msg("Analogy"), queries.show_analogy),
        "neighbours": (msg("Neighbours"), queries.show_neighbours),
        "search": (msg("Search"), search.show_search),
        "sum": (msg("Sums"), queries.show_sums),
        "odd": (msg("Odd one out"), queries.show_odd_one_out),
        "axes": (msg("Axes"), queries.show_axes),
        "lists": (msg("Word lists"), lexicon_expansion.show_lexicon_expansion),
        "sure": (msg("Stability"), stability.show_stability),
        "guided": (msg("Guided explorations"), guided.show_guided),
    }

    with shell.page("explore"):
        old_links.forward_bias()
        with st.container(horizontal=True, vertical_alignment="bottom"):
            view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
            choice = pick_vectors(width=280, room=450, label_visibility="collapsed")
        if view == "neighbours":  # it answers to every key that is typed
            fragment(lambda: with_offer(lambda: context.show_view(queries.show_neighbours, choice)))
        else:
            context.show_view(VIEWS[view][1], choice)
