"""Train any method on any corpus, in the background."""

from embedcore.messages import msg
from embedcore.methods.registry import SPECS
from embedui.frame.navigation import EXPERIMENT, Page, Parameters
from embedui.session.current import CurrentData
from embedui.session.page_defaults import run_to_watch


def follow(now: CurrentData) -> dict[str, str]:
    return {"corpus": now.corpus, "run": run_to_watch(now)}


PAGE = Page(
    title=msg("Train"),
    question=msg("What does a model learn from real text?"),
    icon="model_training",
    group=EXPERIMENT,
    follow=follow,
    parameters=Parameters(
        per_corpus=" ".join([*SPECS, "whole"]),
        per_vectors="snapshot",
        other="base full init method models on run watch",
    ),
)

if __name__ == "__main__":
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
