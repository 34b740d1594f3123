"""A result's methods paragraph and Python, for the report and the page."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from embedcore.messages import msg
from embedcore.record.script import analysis_call
from embedui.session import page_sources
from embedui.session.records import Record, record_of
from embedui.session.vectors_ref import VectorsRef


def _record(ref: VectorsRef, title: str, paragraph: str, python: Callable[[], str]) -> Record:
    label = msg("{title}: {vectors}", title=title, vectors=ref.label)
    if not (made := record_of(ref.id)):
        return Record(label, paragraph, "", None)
    return Record(label, paragraph, made.python + python(), made.attachment, made.more)


def declare(ref: VectorsRef, title: str, paragraph: str, python: Callable[[], str]) -> Callable[[], Record]:
    """The figures that follow take this record into the report. `python` continues the vectors' script."""
    record = partial(_record, ref, title, paragraph, python)
    page_sources.set_study(page_sources.Study(msg("Vectors: {runs}", runs=ref.label), record))
    return record


def test_call(function: str, subject: str, lists: Sequence[list[str]], **options: Any) -> Callable[[], str]:
    return partial(
        analysis_call, function, [subject], targets=list(lists[:2]), attributes=list(lists[2:]), **options
    )
