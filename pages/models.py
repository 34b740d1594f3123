"""Skip-gram, CBOW and C&W on the same window; then the models with a tab of their own, and their costs."""

from embedcore.messages import msg
from embedui import shell
from embedui.frame import url
from embedui.stepper.lesson_corpus import note_excerpt
from embedui.views.models import corruption, cost, glove, same_window, subwords, tree, word_order

# A model that needs several figures has one tab here, and divides it with `controls.show_parts`.
VIEWS = {
    "window": (msg("Three models"), same_window.side_by_side),
    "update": (msg("One update"), same_window.one_update),
    "corrupt": (msg("C&W: corrupt a sentence"), corruption.corruption),
    "order": (msg("Word order"), word_order.word_order),
    "glove": (msg("GloVe"), glove.glove),
    "subwords": (msg("Subwords"), subwords.subwords),
    "tree": (msg("Hierarchical softmax"), tree.tree),
    "cost": (msg("Cost"), cost.cost),
}

with shell.page("models"):
    view = url.tabs({name: label for name, (label, _) in VIEWS.items()}, resets=["part", "stage", "cell"])
    if view in ("window", "update"):
        note_excerpt()
    VIEWS[view][1]()
