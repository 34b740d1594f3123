"""WordNet 3.0: meaning as a dictionary gives it, and where that falls short."""

from embedui import shell, url
from embedui.lessons import wordnet

VIEWS = {"browse": wordnet.browse, "failings": wordnet.failings, "people": wordnet.against_people}

with shell.page("wordnet"):
    VIEWS[
        url.tabs({"browse": "Look up a word", "failings": "Five failings", "people": "Against human ratings"})
    ]()
