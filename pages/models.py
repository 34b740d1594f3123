"""Skip-gram, CBOW and C&W on the same window, and what position-specific weights change."""

from embedcore.messages import msg
from embedui import shell
from embedui.frame import url
from embedui.views.models import corruption, cost, same_window, word_order
from embedui.widgets.stepper.lesson_text import note_excerpt

# A model that needs several figures has one tab here, and a row of parts under it: url.tabs(PARTS, "part").
VIEWS = {
    "window": (msg("Three models"), same_window.side_by_side),
    "update": (msg("One update"), same_window.one_update),
    "corrupt": (msg("C&W: corrupt a sentence"), corruption.corruption),
    "order": (msg("Word order"), word_order.word_order),
    "cost": (msg("Cost"), cost.cost),
}

with shell.page("models"):
    view = url.tabs({name: label for name, (label, _) in VIEWS.items()}, resets=["part", "stage"])
    if view in ("window", "update"):
        note_excerpt()
    VIEWS[view][1]()
