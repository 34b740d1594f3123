"""Text and vectors in, vectors out, and the download catalogue."""

from embedui import own_files, own_text, shell, url

VIEWS = {
    "text": ("Text", lambda: own_text.add_text(lambda name: url.put(view="shelf", added=name))),
    "vectors": ("Vectors", own_files.vectors_in_and_out),
    "catalogue": ("Course data", own_files.catalogue),
    "shelf": ("What you have added", own_files.own_shelf),
}

with shell.page("files"):
    VIEWS[url.tabs({name: label for name, (label, _) in VIEWS.items()})][1]()
