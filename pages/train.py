"""Train any method on any corpus, in the background."""

from embedui import shell
from embedui.frame import url
from embedui.views.train import views

VIEWS = {
    "train": ("Train", views.train_and_watch),
    "corpus": ("Look at the corpus", views.look_at_corpus),
    "own": ("Add your own text", views.add_text),
}

with shell.page("train"):
    VIEWS[url.tabs({name: label for name, (label, _) in VIEWS.items()})][1]()
