"""Text and vectors in, vectors out, and the download catalogue."""

from embedui import shell
from embedui.frame import url
from embedui.views.files import views
from embedui.widgets import own_text

VIEWS = {
    "text": ("Text", lambda: own_text.add_text(lambda name: url.put(view="shelf", added=name))),
    "vectors": ("Vectors", views.vectors_in_and_out),
    "catalogue": ("Course data", views.catalogue),
    "shelf": ("What you have added", views.own_shelf),
}

with shell.page("files"):
    VIEWS[url.tabs({name: label for name, (label, _) in VIEWS.items()})][1]()
