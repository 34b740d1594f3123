"""Parsing stored JSON, safetensors and zip files within the limits on memory.

Each entry of these formats becomes a Python object of many times its size, so entries are counted first.
"""

import json
import zipfile
from typing import IO, Any

import numpy as np

from embedcore.errors import InputError
from embedcore.io.source import require_memory_to_read
from embedcore.resources.limits import limits

BLOCK = 1 << 20
VALUE_BYTES = 200  # a parsed value, and its place in the index that a reader then builds
FRAME_VALUES = 10  # around the entries themselves: keys, and the lists that hold them
MEMBER_BYTES = 800  # a ZipInfo and its name
MAX_DEPTH = 64  # copying or writing a value recurses


def count_values(data: bytes) -> int:
    """An upper bound on the keys and values in a JSON text. Raises ValueError if it is nested too deeply."""
    codes = np.frombuffer(data.replace(b"\\\\", b"").replace(b'\\"', b""), np.uint8)
    count, depth, in_string = 1, 0, False
    for start in range(0, len(codes), BLOCK):
        block = codes[start : start + BLOCK]
        quoted = np.logical_xor.accumulate(block == ord('"')) ^ in_string
        in_string, marks = quoted[-1], block[~quoted].tobytes()
        count += sum(map(marks.count, b",:[{"))
        brackets = np.frombuffer(marks.translate(None, bytes(set(range(256)) - set(b"[]{}"))), np.uint8)
        depths = depth + np.cumsum(np.where(np.isin(brackets, list(b"[{")), 1, -1))
        if depths.max(initial=0) > MAX_DEPTH:
            raise ValueError("depth")
        depth = depths[-1] if len(depths) else depth
    return count


def require_entries(name: str, count: int) -> None:
    if count > (most := limits().json_values):
        raise InputError("{name} is past the limit of {most:,} entries.", name=name, most=most)


def require_few_values(data: bytes, name: str) -> None:
    require_entries(name, count_values(data) - FRAME_VALUES)


def parse_json(data: bytes, name: str) -> Any:
    values = count_values(data)
    # One emoji makes a string take four bytes for each of its characters.
    width = 1 if data.isascii() and b"\\u" not in data else 4
    if (needed := VALUE_BYTES * values + (2 + 2 * width) * len(data)) > BLOCK:  # asking the system is slow
        require_memory_to_read(name, needed)
    return json.loads(data.decode("utf-8-sig", "surrogatepass"))


def safetensors_header(data: bytes | memoryview, name: str) -> Any:
    """Read this before the arrays, as it may list millions of empty ones."""
    return parse_json(bytes(data[8 : 8 + int.from_bytes(data[:8], "little")]), name)


def open_zip(stream: IO[bytes], name: str) -> zipfile.ZipFile:
    """zipfile reads the whole directory at once, in which each member begins with a signature."""
    members = sum(block.count(b"PK\x01\x02") for block in iter(lambda: stream.read(BLOCK), b""))
    require_memory_to_read(name, MEMBER_BYTES * members)
    return zipfile.ZipFile(stream)
