"""One-hot vectors: what they cannot say, what they cost, and what they are still good for."""

from embedcore.messages import msg
from embedui import shell
from embedui.frame import url
from embedui.views.one_hot import demos

VIEWS = {
    "vectors": (msg("The vectors"), demos.show_vectors),
    "search": (msg("A search engine"), demos.show_search),
    "lookup": (msg("One-hot × E"), demos.show_lookup),
}

with shell.page("one_hot"):
    VIEWS[url.tabs({name: label for name, (label, _) in VIEWS.items()})][1]()
