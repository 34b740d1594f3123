"""A finished run's methods paragraph and Python."""

import contextlib
from dataclasses import replace
from functools import partial

from embedcore.errors import InputError
from embedcore.record.script import EARLIER_FILE, Attachment
from embedcore.workspace.contents import FORMATS
from embedui.widgets.record_panel import record_panel
from embedui.work.records import Record, record_of
from embedui.work.runs import Recipe


def _with_earlier(run: str) -> Record | None:
    record = record_of(run)
    with contextlib.suppress(InputError):  # which the page has said above
        if record and (earlier := Recipe.parse(run).earlier()) is not None:
            content = partial(FORMATS["vectors"].write, earlier)
            return replace(record, more=[Attachment(EARLIER_FILE, content, earlier.nbytes)])
    return record


def show_record(run: str) -> None:
    record_panel(partial(_with_earlier, run))
