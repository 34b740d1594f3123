"""What reading a file is expected to take, before it is opened. Its reader asks for more if it finds more."""

import re

from embedcore.files.source import COMPRESSIONS, Upload
from embedcore.resources.cost import NEGLIGIBLE, Cost
from embedcore.resources.limits import MB, limits

PACKED = re.compile(b"|".join([*COMPRESSIONS, rb"PK\x03\x04", b"%PDF"]))


def reading_cost(size: float, seconds_a_megabyte: float = 0.25, rows: int = 0) -> Cost:
    """Of a pass over this many bytes of text. Its size alone is no reason to refuse it."""
    seconds = min(size / MB * seconds_a_megabyte + 1.5e-5 * rows, (limits().run_seconds or 3600) / 2)
    return NEGLIGIBLE.plus(seconds, min(3 * size, 100 * MB))


def upload_cost(upload: Upload) -> Cost:
    """Text is packed to about a quarter, and workbooks, documents and PDFs are slow to parse."""
    size = len(upload.data)
    if PACKED.match(upload.data):
        return reading_cost(4 * size, 0.5)
    return reading_cost(size, 0.1, upload.data.count(b"\n"))
