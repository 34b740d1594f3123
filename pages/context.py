"""A vector for each use of a word: from the mean of its context to a pretrained transformer."""

from embedcore.messages import msg
from embedui import shell
from embedui.frame import url
from embedui.views.context import input_table, layers, measured, one_point, two_sentences

VIEWS = {
    "static": (msg("One vector a word"), one_point.show),
    "layers": (msg("Inside an encoder"), layers.show),
    "pair": (msg("Two sentences"), two_sentences.show),
    "measured": (msg("Measured"), measured.show),
    "table": (msg("The input table"), input_table.show),
}

with shell.page("context"):
    view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
    VIEWS[view][1]()
