"""Getting course data. A click starts a download; a link alone never does."""

import streamlit as st

from embedcore.limits import format_bytes
from embedcore.text import downloads
from embedui.frame.sections import NotReady
from embedui.work.jobs import Job
from embedui.work.waiting import Request, need


def require_download(name: str, label: str = "Download") -> None:
    """Returns once the data is here. Until then: a button, and after it the download's progress."""
    if downloads.is_present(name):
        return
    asked, size = (
        st.session_state.setdefault("downloads", set()),
        format_bytes(downloads.DOWNLOADS[name].size),
    )
    if name not in asked:
        st.button(
            f"{label} ({size})",
            key=f"download-{name}",
            icon=":material/download:",
            on_click=asked.add,
            args=(name,),
        )
        raise NotReady

    def work(job: Job) -> None:
        downloads.fetch(name, lambda done: job.report(done, f"{done:.0%} of {size}"))

    need(Request(f"Downloading {name}", ("download", name), work, "long"), lasting=True)
