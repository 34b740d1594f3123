"""What each view must show: its figures, and a check of their values."""

import base64
import html
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import parse_qsl

import numpy as np
import pytest


@dataclass(frozen=True)
class Entry:
    page: str
    query: str
    figures: list[str]
    notice: str
    fixtures: tuple[str, ...]
    check: Callable


ENTRIES = []


def view(page, figures, *queries, notice="", fixtures=()):
    """Registers a check for each of the page's `queries`.

    `figures` has the keys of all the figures, tables and charts, in order; a map is `map`, and `*` is any
    key. The view shows one notice, which holds `notice`, or else none. `fixtures` are set up first.
    """

    def register(check):
        for query in queries or [""]:
            ENTRIES.append(Entry(page, query, figures.split(), notice, tuple(fixtures), check))
        return check

    return register


def parameters(query):
    return dict(parse_qsl(query, keep_blank_values=True))


def number(text):
    """The first number of a cell."""
    return float(re.search(r"[-+]?[\d,]*\.?\d+", text.replace("−", "-"))[0].replace(",", ""))


def rounds_to(values, digits=3):
    return pytest.approx(values, abs=0.51 * 10**-digits + 1e-5)


def _decoded(value):
    """Plotly sends NumPy arrays as base64."""
    if isinstance(value, dict) and "bdata" in value:
        return np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
    return value


class Shown:
    """A visitor's screen, read as values."""

    def __init__(self, visitor, query, fixture):
        self.visitor, self.query, self.fixture = visitor, parameters(query), fixture
        self.text, self.rows, self.scenes = visitor.text, visitor.rows, visitor.scenes

    @property
    def figures(self):
        names = ("map" if "scene" in data else data.get("name") for data in self.visitor.components)
        return [name.removesuffix("-menu") for name in names if name]

    @property
    def charts(self):
        """Each chart's traces, by its key."""
        return {
            chart.proto.id.split("-", 2)[2]: [
                {name: _decoded(value) for name, value in trace.items()}
                for trace in json.loads(chart.proto.spec)["data"]
            ]
            for chart in self.visitor.app.get("plotly_chart")
        }

    def value(self, name):
        """Of the control with this URL parameter."""
        return self.visitor.widget(name).value

    def words(self, name):
        return self.value(name).split(", ")

    def labels(self, figure):
        """The pieces of text in a figure's markup."""
        markup = re.sub(r"<title>.*?</title>", "", self.visitor.figure(figure))
        return [html.unescape(text).strip() for text in re.findall(r">([^<]+)<", markup)]

    def column(self, table, place):
        return [row[place] for row in self.rows(table)]

    def numbers(self, table, place):
        return list(map(number, self.column(table, place)))

    def heatmap(self, figure, place=0):
        """Row labels, column labels and values, of the figure's heatmap at `place`."""
        table = re.findall(r"<table.*?</table>", self.visitor.figure(figure))[place]
        head, *rows = (
            [html.unescape(re.sub("<.*?>", "", cell)) for cell in re.findall(r"<t[dh].*?</t[dh]>", row)]
            for row in re.findall(r"<tr.*?</tr>", table)
        )
        return [row[0] for row in rows], head[1:], np.array([list(map(number, row[1:])) for row in rows])

    def states(self, values):
        """Whether the text has each value, rounded to three decimals or more."""
        written = [
            (float(text), len(text.partition(".")[2])) for text in re.findall(r"-?\d+\.\d{3,}", self.text)
        ]
        return all(any(seen == rounds_to(value, n) for seen, n in written) for value in np.ravel(values))
