"""WordNet 3.0: meaning as a dictionary gives it, and where that falls short."""

from embedui import shell
from embedui.frame import url
from embedui.views.wordnet.failings import failings
from embedui.views.wordnet.senses import browse
from embedui.views.wordnet.tree_similarity import against_people

VIEWS = {"browse": browse, "failings": failings, "people": against_people}

with shell.page("wordnet"):
    VIEWS[
        url.tabs({"browse": "Look up a word", "failings": "Five failings", "people": "Against human ratings"})
    ]()
