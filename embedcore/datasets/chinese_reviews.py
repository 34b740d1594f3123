"""The Chinese reviews among the downloads, as documents and as labelled texts."""

from collections.abc import Iterator
from typing import NamedTuple

from embedcore.datasets.downloads import fetch
from embedcore.text.documents import Document, Passage
from embedcore.text.labelled import load_labelled
from embedcore.text.sentences import split_paragraphs

SHOP, TAKEAWAY = "shop_reviews", "takeaway_reviews"
SENTIMENTS = {"1": "好评", "0": "差评"}


class Reviews(NamedTuple):
    texts: list[str]
    labels: list[str]


def labelled(name: str, column: str) -> Reviews:
    """`column` is "label", for the sentiment, or the shop reviews' "cat", for the kind of product."""
    table = load_labelled(fetch(name), "review", column, "utf-8")
    return Reviews(table.texts, [SENTIMENTS.get(label, label) for label in table.labels])


def documents(name: str) -> Iterator[Document]:
    texts, sentiments = labelled(name, "label")
    columns = {"category": labelled(name, "cat").labels} if name == SHOP else {}
    columns["sentiment"] = sentiments
    for number, text in enumerate(texts):
        passages = [Passage(own, "verbatim", "text", number + 1) for own in split_paragraphs(text)]
        yield Document(name, passages, {column: values[number] for column, values in columns.items()})
