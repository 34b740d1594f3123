"""The control that names a file's encoding, where detecting it fails."""

from typing import Any

from streamlit.delta_generator import DeltaGenerator

from embedui.frame.language import tr

ENCODINGS = ["utf-8", "gb18030", "big5", "cp1252", "utf-16", "shift_jis", "euc_kr", "cp1251", "cp1250"]


def pick_encoding(place: DeltaGenerator, start: str | None = None, **state: Any) -> str | None:
    """None leaves it to be detected. Any other name can be typed. `state` has the widget's key."""
    options = ENCODINGS if start is None or start in ENCODINGS else [*ENCODINGS, start]
    return place.selectbox(
        tr("Encoding"),
        options,
        None if start is None else options.index(start),
        placeholder=tr("detect it"),
        accept_new_options=True,
        width=140,
        **state,
    )
