"""Any vectors as a map: UMAP, PCA or t-SNE, with how far to trust it."""

from embedcore.messages import msg
from embedui.frame.navigation import EXPERIMENT, Page, Parameters
from embedui.session.page_defaults import follow_vectors

PAGE = Page(
    title=msg("Map"),
    question=msg("Which words lie close together in the embedding space?"),
    icon="scatter_plot",
    group=EXPERIMENT,
    follow=follow_vectors,
    parameters=Parameters(
        words="word around",
        other="colour column count dims high isolate labels list low method metric min_dist neighbours scope "
        "seed selection trails",
    ),
)

if __name__ == "__main__":
    import streamlit as st

    from embedui import shell
    from embedui.frame import url
    from embedui.views.map import colouring, projections
    from embedui.views.map.controls import layout_controls, scope_controls
    from embedui.widgets.pickers import pick_vectors

    VIEWS = {
        "map": projections.show_projection,
        "seeds": projections.show_two_seeds,
        "film": projections.show_training_animation,
    }

    with shell.page("map"):
        view = url.tabs(
            {"map": msg("Map"), "seeds": msg("Two random seeds"), "film": msg("Training animation")}
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            choice = pick_vectors(resets=["word", "around"], width=250, room=360)
            scope = scope_controls(choice)
            layout = layout_controls(for_animation=view == "film")
            colour = url.select(msg("Colour by"), "colour", colouring.options(choice), width=200)
        vectors = scope.with_typed(choice.vectors())
        coloured = colouring.ask(colour, choice, vectors)
        VIEWS[view](choice, vectors, scope.words(choice, vectors), layout, coloured)
