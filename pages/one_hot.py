"""One-hot vectors: what they cannot say, what they cost, and what they are still good for."""

from embedui import shell
from embedui.frame import url
from embedui.views.one_hot import views

VIEWS = {"vectors": views.vectors, "search": views.search, "lookup": views.lookup}

with shell.page("one_hot"):
    VIEWS[url.tabs({"vectors": "The vectors", "search": "A search engine", "lookup": "One-hot × E"})]()
