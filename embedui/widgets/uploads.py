"""Files from the browser: received, read in the background, and their warnings shown."""

import hashlib
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from embedcore.files import Upload
from embedcore.limits import MB, limits
from embedui.frame.language import shown, tr
from embedui.frame.literal import plain
from embedui.work.jobs import Job
from embedui.work.waiting import Request, need

T = TypeVar("T")


@dataclass(frozen=True)
class Received:
    upload: Upload
    digest: str  # of the name and the content


def ask(label: str, key: str, several: bool = False) -> list[Received]:
    """A file picker. Readers go by content, so any suffix is let through."""
    size = limits().upload_bytes // MB
    given: Any = st.file_uploader(shown(label), key=key, accept_multiple_files=several, max_upload_size=size)
    files = given if several else [given] if given else []
    if sum(file.size for file in files) > limits().upload_bytes:
        st.error(tr("Together these files are past the upload limit of {size} MB. Remove some.", size=size))
        return []
    # Hashing a large file at every rerun would make the whole page slow.
    known = st.session_state.get(f"digests-{key}", {})
    digests = {
        file.file_id: known.get(file.file_id)
        or hashlib.sha256(file.name.encode() + hashlib.sha256(file.getvalue()).digest()).hexdigest()
        for file in files
    }
    st.session_state[f"digests-{key}"] = digests
    return [Received(Upload(file.name, file.getvalue()), digests[file.file_id]) for file in files]


def read(label: str, reader: Callable[[], T], files: Sequence[Received], *options: object) -> T:
    """Run `reader` as a job, named by the label, the files and the `options` that it depends on."""

    def work(job: Job) -> tuple[T, list[str]]:
        with warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught:
            value = reader()
        return value, [given.message.args[0] for given in caught or [] if type(given.message) is UserWarning]

    value, messages = need(Request(label, (label, [file.digest for file in files], *options), work))
    for message in messages:
        st.warning(plain(message))
    return value
