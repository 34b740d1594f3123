"""All the text that a page shows, and a pseudo-locale in which any that was not translated stands out."""

import gettext
import html
import json
import re
from functools import cache

from embedcore.datasets.catalogue import CATALOGUE
from embedui.widgets.text_upload import SAMPLE
from tools import messages

PROSE = ("title", "header", "markdown", "caption", "info", "warning", "error", "success", "toast")
# Names that are the same in every language, and the words that the pages open on.
NAMES = {"UMAP", "PCA", "SNE", "CBOW", "PMI", "PPMI", "SVD", "IDF", "ADD", "WordNet", "WordSim", "SimLex"}
NAMES |= {"CosAdd", "CosMul", "exp", "log", "cos", "CSV", "HTML", "English"}
DATA = {word for name, entry in CATALOGUE.items() for word in (name, *entry.examples)}
DATA |= {"subject"}  # a column of `glosses`, which heads its table
HEADINGS = re.compile(r'<(thead|caption|small)>.*?</\1>|<div class="wv-(note|hint)">.*?</div>')
MARKDOWN = re.compile(r"\$\$.*?\$\$|\$.*?\$|`.*?`|:material/\w+:|:\w+(?=\[)", re.DOTALL)


@cache
def templates():
    return {form for m in messages.extract() for form in (m.id if m.pluralizable else [m.id]) if form}


class Pseudo(gettext.NullTranslations):
    """Brackets each template that a translator would be given, and joins its words unlike English."""

    def gettext(self, message):
        return f"⟦{message.replace(' ', chr(0xA0))}⟧" if message in templates() else message

    def ngettext(self, singular, plural, count):
        return self.gettext(singular if count == 1 else plural)


PSEUDO = Pseudo()


def _within(value, names, inside=False):
    """The strings of a JSON value that lie under any of these names."""
    if isinstance(value, dict):
        return [
            text for name, item in value.items() for text in _within(item, names, inside or name in names)
        ]
    if isinstance(value, list):
        return [text for item in value for text in _within(item, names, inside)]
    return [value] if inside and isinstance(value, str) else []


def _without_tags(markup):
    return html.unescape(re.sub(r"<[^>]*>", " ", markup))


def own_words(visitor):
    """What must be wholly the app's own text: prose, labels, headings of tables and axes."""
    texts = [element.value for kind in PROSE for element in visitor.app.get(kind)]
    for element in visitor.app:
        if (getattr(element, "key", None) or "").startswith("as-written-") and " " not in element.label:
            continue  # a button that bears the visitor's word
        if (getattr(element, "key", None) or "").startswith("('corrections'"):
            continue  # a button that bears a suggested spelling
        for holder in (proto := getattr(element, "proto", None), getattr(proto, "popover", None)):
            texts += [getattr(holder, field, "") for field in ("label", "help", "placeholder")]
    for data in visitor.components:
        texts += map(_without_tags, (found[0] for found in HEADINGS.finditer(data.get("html", ""))))
        texts += _within(data.get("scene"), {"title", "text", "captions"})
    for chart in visitor.app.get("plotly_chart"):
        spec = json.loads(chart.proto.spec)
        spec["layout"].pop("template", None)
        texts += [title["text"] for part in spec["layout"].values() if (title := _title(part))]
        texts += [trace.get("name", "") for trace in spec["data"]]
    return [text for text in texts if text and isinstance(text, str)]


def _title(part):
    return part["title"] if isinstance(part, dict) and "text" in part.get("title", {}) else None


def all_words(visitor):
    """With what may be data too: cells, options, pictures and formulas."""
    texts = own_words(visitor) + [element.value for element in visitor.app.latex]
    texts += [str(option) for element in visitor.app for option in getattr(element, "options", None) or []]
    for data in visitor.components:
        markup = data.get("html", "")
        texts += map(html.unescape, re.findall(r'(?:data-hint|title)="([^"]*)"', markup))
        texts += map(html.unescape, re.findall(r">([^<]+)<", markup))
        texts += _within(data.get("scene"), {"legend"})
        texts += _within(data.get("figure"), {"label", "title", "source", "legend"})
    return [text for text in texts if text]


def _outside_brackets(text):
    while (shorter := re.sub(r"⟦[^⟦⟧]*⟧", " ", text)) != text:
        text = shorter
    return text


@cache
def _english():
    """A piece of each template that has three words in a row, which data would not hold by chance."""
    pieces = (re.search(r"[A-Za-z]+( [a-z]+){2,}", re.sub(r"\{.*?\}", "|", text)) for text in templates())
    return {piece[0] for piece in pieces if piece and len(piece[0]) > 18}


def untranslated(visitor):
    """Text that never passed through the catalogue, and messages that were shown in English."""
    missed = [
        text
        for text in own_words(visitor)
        if set(re.findall(r"[A-Za-z]{3,}", MARKDOWN.sub(" ", _outside_brackets(text)))) - NAMES - DATA
    ]
    for text in all_words(visitor):
        is_label = text[0].isupper() and text in templates() and text not in NAMES
        is_sample = text.strip("⟦⟧") in SAMPLE  # the translated sample, which the preview shows as data
        if is_label or (not is_sample and any(piece in text for piece in _english())):
            missed.append(text)
    return list(dict.fromkeys(missed))


def ill_written_numbers(visitor):
    """A minus sign on zero, or an exponent on a number of ordinary size."""
    pattern = r"(?<![\w.)}\]] )(?<![\w.)}\]])[-−]0\.0+(?![\d.e{])|\d(?:\.\d+)?e\+0\d"
    return [text for text in all_words(visitor) if re.search(pattern, text.replace("\\", ""))]
