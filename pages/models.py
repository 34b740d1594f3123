"""Skip-gram, CBOW and C&W on the same window, and what position-specific weights change."""

from embedui import shell
from embedui.frame import url
from embedui.views.models import corruption, cost, same_window, word_order

VIEWS = {
    "window": ("Three models", same_window.side_by_side),
    "update": ("One update", same_window.one_update),
    "corrupt": ("C&W: corrupt a sentence", corruption.corruption),
    "order": ("Word order", word_order.word_order),
    "cost": ("Cost", cost.cost),
}

with shell.page("models"):
    VIEWS[url.tabs({name: label for name, (label, _) in VIEWS.items()})][1]()
