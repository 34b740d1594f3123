"""Skip-gram, CBOW and C&W on the same window, and what position-specific weights change."""

from embedui import shell, url
from embedui.modelling import experiments, same_window

VIEWS = {
    "window": ("Three models", same_window.side_by_side),
    "update": ("One update", same_window.one_update),
    "corrupt": ("C&W: corrupt a sentence", experiments.corruption),
    "order": ("Word order", experiments.word_order),
    "cost": ("Cost", experiments.cost),
}

with shell.page("models"):
    VIEWS[url.tabs({name: label for name, (label, _) in VIEWS.items()})][1]()
