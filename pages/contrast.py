"""Two corpora, or two parts of one: which words are used differently, and is it more than chance?"""

from embedcore.messages import msg
from embedui import shell
from embedui.frame import url
from embedui.views.contrast import alignment, trend, word_shifts

VIEWS = {
    "ranking": (msg("All words"), word_shifts.show_ranking),
    "word": (msg("One word"), word_shifts.show_word),
    "periods": (msg("Over periods or groups"), trend.show_trend),
    "vectors": (msg("Without the text"), alignment.show_alignment),
}

with shell.page("contrast"):
    view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
    VIEWS[view][1]()
