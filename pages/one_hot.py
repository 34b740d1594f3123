"""One-hot vectors: what they cannot say, what they cost, and what they are still good for."""

from embedui import shell, url
from embedui.lessons import one_hot

VIEWS = {"vectors": one_hot.vectors, "search": one_hot.search, "lookup": one_hot.lookup}

with shell.page("one_hot"):
    VIEWS[url.tabs({"vectors": "The vectors", "search": "A search engine", "lookup": "One-hot × E"})]()
