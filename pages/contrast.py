"""Two corpora, or two parts of one: which words are used differently, and is it more than chance?"""

from embedcore.messages import msg
from embedui import shell
from embedui.frame import url
from embedui.views.contrast import one_word, periods, ranking, turning

VIEWS = {
    "ranking": (msg("All words"), ranking.show),
    "word": (msg("One word"), one_word.show),
    "periods": (msg("Over periods or groups"), periods.show),
    "vectors": (msg("Without the text"), turning.without_text),
}

with shell.page("contrast"):
    view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
    VIEWS[view][1]()
