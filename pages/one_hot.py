"""One-hot vectors: what they cannot say, what they cost, and what they are still good for."""

from embedcore.messages import msg
from embedui import shell
from embedui.frame import url
from embedui.views.one_hot import views

VIEWS = {
    "vectors": (msg("The vectors"), views.vectors),
    "search": (msg("A search engine"), views.search),
    "lookup": (msg("One-hot × E"), views.lookup),
}

with shell.page("one_hot"):
    VIEWS[url.tabs({name: label for name, (label, _) in VIEWS.items()})][1]()
