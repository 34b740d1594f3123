"""A vector for each use of a word: from the mean of its context to a pretrained transformer."""

from embedcore.messages import msg
from embedui import shell
from embedui.frame import url
from embedui.views.context import layers, static_vectors, wsd

VIEWS = {
    "static": (msg("One vector a word"), static_vectors.show_static_vectors),
    "layers": (msg("Inside an encoder"), layers.show_layers),
    "pair": (msg("Two sentences"), layers.show_two_sentences),
    "measured": (msg("Measured"), wsd.show_wsd),
    "table": (msg("The input table"), static_vectors.show_input_table),
}

with shell.page("context"):
    view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
    VIEWS[view][1]()
