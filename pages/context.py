"""A vector for each use of a word: from the mean of its context to a pretrained transformer."""

from embedcore.messages import msg
from embedui.frame.navigation import ANALYSE, Page, Parameters
from embedui.session.current import CurrentData


def follow(now: CurrentData) -> dict[str, str]:
    """Its labelled senses are English, so they keep the built-in vectors."""
    return {"corpus": now.corpus}


PAGE = Page(
    title=msg("Context"),
    question=msg("What vector should a word with two meanings get?"),
    icon="layers",
    group=ANALYSE,
    follow=follow,
    parameters=Parameters(
        words="word",
        per_corpus="sentence groups first second first_use second_use encoder layer wordnet",
        other="by colour data uses words",
    ),
)

if __name__ == "__main__":
    from embedui import shell
    from embedui.frame import url
    from embedui.views.context import layers, static_vectors, wsd

    VIEWS = {
        "static": (msg("Static embeddings"), static_vectors.show_static_vectors),
        "layers": (msg("Inside an encoder"), layers.show_layers),
        "pair": (msg("Two sentences"), layers.show_two_sentences),
        "measured": (msg("Sense disambiguation"), wsd.show_wsd),
        "table": (msg("Input embeddings"), static_vectors.show_input_table),
    }

    with shell.page("context"):
        view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
        VIEWS[view][1]()
