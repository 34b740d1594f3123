"""Train any method on any corpus, in the background."""

from embedcore.messages import msg
from embedui import shell
from embedui.frame import url
from embedui.views.train import run_table, views

VIEWS = {
    "train": (msg("Train"), views.train_and_watch),
    "runs": (msg("Your runs"), run_table.show_runs),
    "corpus": (msg("Look at the corpus"), views.inspect_corpus),
    "own": (msg("Add your own text"), views.add_text),
}

with shell.page("train"):
    VIEWS[url.tabs({name: label for name, (label, _) in VIEWS.items()})][1]()
