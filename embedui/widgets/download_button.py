"""The button for every file that the server makes."""

from functools import partial
from typing import Any

import streamlit as st

from embedcore.errors import InputError
from embedui.frame.awaiting import session_id
from embedui.frame.downloads import MIME, Download, make_file
from embedui.frame.literal import plain


def download_button(label: str, download: Download, **style: Any) -> None:
    """A refusal shows beforehand, as the button's help: after a click, Streamlit would not give its cause."""
    try:
        download.cost.require_allowed()
    except InputError as error:
        style |= {"help": style.get("help") or plain(error.message), "disabled": True}
    make = partial(make_file, download, session_id())
    st.download_button(label, make, download.name, MIME, on_click="ignore", **style)
