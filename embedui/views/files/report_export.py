"""The report as one HTML file, with no script and nothing to fetch.

A figure may come from somebody's project file. So a picture is only ever an image, and the rest is escaped.
"""

import base64
import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urljoin

from embedcore.messages import msg
from embedui.frame import language
from embedui.frame.escaping import escape
from embedui.frame.navigation import PAGES
from embedui.session.report import Figure, Methods, Table

STYLE = Path(__file__).with_name("report.css").read_text("utf-8")
POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"  # not translated
LONG_ROWS = 25  # a longer table may run over the end of a page
WIDE_COLUMNS, MAX_COLUMNS = 6, 9
MAX_LINK_SHOWN = 200
NUMBER = re.compile(r"([-−+]?\d(?:[\d,.]|e[-+]?\d){0,20}%?)")


@dataclass(frozen=True)
class Entry:
    title: str
    note: str
    figure: Figure


def link_target(link: str) -> tuple[str, dict[str, str]] | None:
    """The page and its parameters, if the link is to a page of this app."""
    page, _, query = link.partition("?")
    return (
        (page or "home", dict(parse_qsl(query, keep_blank_values=True)))
        if (page or "home") in PAGES
        else None
    )


def numbered_names(entries: Sequence[Entry]) -> list[str]:
    """Figures and tables are numbered separately."""
    kinds = [bool(entry.figure.table) for entry in entries]
    numbers = [kinds[: place + 1].count(kind) for place, kind in enumerate(kinds)]
    return [
        msg("Table {number}", number=number) if is_table else msg("Figure {number}", number=number)
        for is_table, number in zip(kinds, numbers, strict=True)
    ]


def _cell(text: str) -> str:
    """A line may break between numbers, and never inside one."""
    parts = enumerate(map(escape, NUMBER.split(text)))
    return "".join(f'<span class="whole">{part}</span>' if place % 2 else part for place, part in parts)


def _table(table: Table) -> str:
    """A table that is too wide for a page continues below, where its first column is repeated."""
    others = range(1, len(table.columns))
    count = max(-(-len(others) // (MAX_COLUMNS - 1)), 1)
    size = -(-len(others) // count)
    return "".join(_columns(table, {0, *others[i * size : (i + 1) * size]}) for i in range(count))


def _columns(table: Table, columns: set[int]) -> str:
    differing = set(map(tuple, table.cells))

    def line(row: int, cells: Sequence[str], tag: str) -> str:
        parts = []
        for column in sorted(column for column in columns if column < len(cells)):
            kind = "wv-number" * (column in table.numeric) + " wv-differs" * ((row, column) in differing)
            parts.append(f'<{tag} class="{kind}">{_cell(cells[column])}</{tag}>')
        return f'<tr class="{"wv-marked" * (row in table.marked)}">{"".join(parts)}</tr>'

    head = line(-1, table.columns, "th")
    body = "".join(line(row, cells, "td") for row, cells in enumerate(table.rows))
    size = " wide" * (len(table.columns) > WIDE_COLUMNS)
    return f'<table class="wv-table{size}"><thead>{head}</thead><tbody>{body}</tbody></table>'


def content(entry: Entry) -> str:
    """The picture or the table, for the file and for the page."""
    if entry.figure.table:
        return _table(entry.figure.table)
    picture = base64.b64encode(entry.figure.svg.encode(errors="replace")).decode()
    return f'<img alt="{escape(entry.title)}" src="data:image/svg+xml;base64,{picture}">'


def _link(link: str, address: str) -> str:
    if not (found := link_target(link)):
        return ""
    page, parameters = "" if found[0] == "home" else found[0], found[1]
    href = urljoin(address, f"./{page}?{urlencode(parameters, safe=':,', errors='replace')}")
    text = f"/{page}?" + "&".join(f"{name}={value}" for name, value in parameters.items())
    text = text[:MAX_LINK_SHOWN] + "…" * (len(text) > MAX_LINK_SHOWN)
    return f'<p class="about"><a href="{escape(href)}">{escape(msg("In the app: {link}", link=text))}</a></p>'


def _figure(name: str, entry: Entry, address: str) -> str:
    """A picture has a large title inside it already."""
    figure = entry.figure
    note = f'<p class="note" dir="auto">{escape(entry.note)}</p>' * bool(entry.note)
    after = f"{content(entry)}{note}{_link(figure.link, address)}"
    if not figure.table:
        caption = f"{escape(name)} · {escape(entry.title)}"
        return f'<figure><figcaption class="heading about">{caption}</figcaption>{after}</figure>'
    heading = f'<figcaption class="heading about">{escape(name)}<b>{escape(entry.title)}</b>'
    kind = "long" * (len(figure.table.rows) > LONG_ROWS)
    return f'<figure class="{kind}">{heading}{escape(figure.source)}</figcaption>{after}</figure>'


def _methods(named: Sequence[tuple[str, Entry]]) -> str:
    """Each run once, under its latest name, with the figures that show it."""
    runs: dict[tuple[str, str], tuple[Methods, list[str]]] = {}
    for name, entry in named:
        for methods in entry.figure.methods:
            _, shown_in = runs.get(same := (methods.paragraph, methods.python), (methods, []))
            runs[same] = methods, list(dict.fromkeys([*shown_in, name]))
    if not runs:
        return ""
    parts = [f"<h2>{escape(msg('Methods'))}</h2>"]
    for methods, shown_in in runs.values():
        where = msg("Shown in: {figures}", figures=shown_in)
        parts += [
            f'<h3>{escape(methods.label)}</h3><p class="about">{escape(where)}</p>',
            f"<p>{escape(methods.paragraph)}</p>",
            f"<pre>{escape(methods.python)}</pre>" * bool(methods.python),
        ]
        if methods.reads:
            needs = msg(
                "The script reads {file}, which you can download from the app's Your files page.",
                file=methods.reads,
            )
            parts.append(f'<p class="about">{escape(needs)}</p>')
    if references := sorted({reference for methods, _ in runs.values() for reference in methods.references}):
        listed = "".join(f"<li>{escape(reference)}</li>" for reference in references)
        parts.append(f"<h2>{escape(msg('References'))}</h2><ul>{listed}</ul>")
    return "\n".join(parts)


def report_html(title: str, entries: Sequence[Entry], address: str) -> str:
    """`address` is that of any page of the app as it runs now, since its port may change."""
    named = list(zip(numbered_names(entries), entries, strict=True))
    made = msg("Made with Word Vector Lab on {date}.", date=datetime.date.today().isoformat())
    parts = [
        f'<!doctype html>\n<html lang="{escape(language.current())}"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(title)}</title><style>{STYLE}</style></head><body>",
        f'<h1>{escape(title)}</h1><p class="about">{escape(made)}</p>',
        *(_figure(name, entry, address) for name, entry in named),
        _methods(named),
        "</body></html>\n",
    ]
    return "\n".join(parts)
