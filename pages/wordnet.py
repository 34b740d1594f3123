"""WordNet 3.0: meaning as a dictionary gives it, and where that falls short."""

from embedui import shell, url
from embedui.lessons.failings import failings
from embedui.lessons.senses import browse
from embedui.lessons.tree_similarity import against_people

VIEWS = {"browse": browse, "failings": failings, "people": against_people}

with shell.page("wordnet"):
    VIEWS[
        url.tabs({"browse": "Look up a word", "failings": "Five failings", "people": "Against human ratings"})
    ]()
