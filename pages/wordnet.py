"""WordNet 3.0: meaning as a dictionary gives it, and where that falls short."""

from embedcore.messages import msg
from embedui import shell
from embedui.frame import url
from embedui.views.wordnet.failings import failings
from embedui.views.wordnet.senses import browse
from embedui.views.wordnet.tree_similarity import against_people

VIEWS = {
    "browse": (msg("Look up a word"), browse),
    "failings": (msg("Five failings"), failings),
    "people": (msg("Against human ratings"), against_people),
}

with shell.page("wordnet"):
    VIEWS[url.tabs({name: label for name, (label, _) in VIEWS.items()})][1]()
