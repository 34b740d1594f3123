"""What a figure on the page offers, and what becomes of it in the report."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from embedcore.cost import Cost
from embedcore.errors import InputError
from embedcore.limits import MB, format_bytes
from embedcore.maps.map_files import Scene
from embedcore.maps.view import View
from embedcore.messages import msg
from embedui.frame import language
from embedui.frame.awaiting import Request
from embedui.frame.language import all_shown, shown
from embedui.frame.sections import NotReady
from embedui.session.page_sources import Study
from embedui.session.records import Record, record_of
from embedui.session.report import Figure, Methods, Table

MAX_SVG_BYTES = 8 * MB


@dataclass(frozen=True)
class Offer:
    """The server's part of a figure. The browser draws any that is neither a table nor a map."""

    title: str
    source: str
    runs: Sequence[str]
    table: Callable[[], Table] | None = None
    scene: Scene | None = None
    study: Study | None = None

    def printing(self, view: Mapping[str, Any]) -> Request[str]:
        """The job that draws its map as an SVG."""
        scene = self.scene or {}

        @language.in_this_language
        def draw() -> str:
            from embedcore.maps.print_figure import map_figure  # matplotlib takes a second to import

            return map_figure(scene, ".svg", self.title, View(**view), self.source, shown).decode()

        digest = hashlib.sha256(repr((scene, view, self.title, self.source)).encode()).hexdigest()
        cost = Cost(2, 100 * MB + 1000 * len(scene["words"]))
        return Request(
            msg("Drawing the map"), ("print", digest, language.current()), lambda job: draw(), cost
        )

    def collected(self, link: str, request: Mapping[str, Any]) -> Figure:
        methods = [found for run in self.runs if (found := _methods(run))]
        methods += [_as_methods(self.study.record())] if self.study else []
        if self.table:
            return Figure(link, table=self.table(), source=self.source, methods=methods)
        svg = str(request["svg"])
        if len(svg) > MAX_SVG_BYTES:
            raise InputError(
                "This figure takes {size}, and one in a report may take {limit}. Save it as a PNG instead.",
                size=format_bytes(len(svg)),
                limit=format_bytes(MAX_SVG_BYTES),
            )
        return Figure(link, svg, source=self.source, methods=methods)


def _methods(run: str) -> Methods | None:
    try:
        record = record_of(run)
    except NotReady as error:
        raise InputError("Its run is being built again. Add the figure when that is done.") from error
    return _as_methods(record) if record else None


def _as_methods(record: Record) -> Methods:
    files = {attached.name: attached.source for attached in record.attachments}
    texts = [record.label, record.paragraph, record.python, record.references, ", ".join(files)]
    return replace(Methods(*all_shown(texts)), files=files)
