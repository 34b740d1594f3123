"""The control that names a file's encoding, where detecting it fails."""

from streamlit.delta_generator import DeltaGenerator

from embedui.frame.language import tr

ENCODINGS = ["utf-8", "gb18030", "big5", "cp1252", "utf-16", "shift_jis", "euc_kr", "cp1251", "cp1250"]


def pick_encoding(place: DeltaGenerator, key: str, start: str | None = None) -> str | None:
    """None leaves it to be detected. Any other name can be typed."""
    options = ENCODINGS if start is None or start in ENCODINGS else [*ENCODINGS, start]
    return place.selectbox(
        tr("Encoding"),
        options,
        None if start is None else options.index(start),
        key=f"encoding-{key}",
        placeholder=tr("detect it"),
        accept_new_options=True,
        width=140,
    )
