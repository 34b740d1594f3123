"""Files from the browser: received, read in the background, and their warnings shown."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from embedcore.cost import Cost
from embedcore.files import Upload
from embedcore.files.costs import reading_cost, upload_cost
from embedcore.files.source import collected_warnings
from embedcore.limits import MB, limits
from embedcore.messages import Message
from embedcore.text.preparing import CLEANED
from embedui.frame.language import shown, tr
from embedui.frame.literal import plain
from embedui.work.jobs import Job
from embedui.work.waiting import Request, need

T = TypeVar("T")


@dataclass(frozen=True)
class Received:
    upload: Upload
    digest: str  # of the name and the content


def received(upload: Upload) -> Received:
    return Received(
        upload, hashlib.sha256(upload.name.encode() + hashlib.sha256(upload.data).digest()).hexdigest()
    )


def picker_key(name: str) -> str:
    """For a file picker that `empty` can clear."""
    return f"{name}-{st.session_state.get(f'emptied-{name}', 0)}"


def empty(name: str) -> None:
    st.session_state[f"emptied-{name}"] = st.session_state.get(f"emptied-{name}", 0) + 1


def ask(label: str, key: str, several: bool = False, help: str | None = None) -> list[Received]:
    """A file picker. Readers go by content, so any suffix is let through."""
    size = limits().upload_bytes // MB
    given: Any = st.file_uploader(
        shown(label), key=key, accept_multiple_files=several, max_upload_size=size, help=shown(help)
    )
    files = given if several else [given] if given else []
    if sum(file.size for file in files) > limits().upload_bytes:
        st.error(tr("Together these files are past the upload limit of {size} MB. Remove some.", size=size))
        return []
    # Hashing a large file at every rerun would make the whole page slow.
    known = st.session_state.get(f"digests-{key}", {})
    digests = {
        file.file_id: known.get(file.file_id) or received(Upload(file.name, file.getvalue())).digest
        for file in files
    }
    st.session_state[f"digests-{key}"] = digests
    return [Received(Upload(file.name, file.getvalue()), digests[file.file_id]) for file in files]


def read(
    label: str, reader: Callable[[], T], files: Sequence[Received], *options: object, size: int = 0
) -> T:
    """Run `reader` as a job, named by the label, the files and the `options` that it depends on.

    `size` is the bytes that it reads apart from those files.
    """

    def cost() -> Cost:
        return reading_cost(size).then(*(upload_cost(file.upload) for file in files))

    def work(job: Job) -> tuple[T, list[Message]]:
        with collected_warnings() as said:
            return reader(), said

    value, messages = need(Request(label, (label, [file.digest for file in files], *options), work, cost))
    for message in messages:
        if message.template != CLEANED.template:  # which the preview says
            st.warning(plain(message))
    return value
