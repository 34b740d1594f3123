"""What the readers of the set file and the answer file share."""

from collections.abc import Mapping
from typing import Any

from embedcore.errors import InputError
from embedcore.io.decoding import decode
from embedcore.io.source import File
from embedcore.resources.limits import format_bytes

MAX_FILE_BYTES = 500_000


def read_small(file: File) -> str:
    with file.opened() as stream:
        is_large = len(stream.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES
    if is_large:
        raise InputError(
            "{name} is too large for a set or an answer file: the limit is {limit}.",
            name=file.name,
            limit=format_bytes(MAX_FILE_BYTES),
        )
    return "".join(decode(file).pieces(MAX_FILE_BYTES))


def require_format(fields: Mapping[str, Any], known: int, name: str) -> None:
    if type(version := fields.get("format")) is not int or version < 1:
        raise InputError("{name} has no format number. It should be {known}.", name=name, known=known)
    if version > known:
        raise InputError("{name} needs a newer release of Word Vector Lab.", name=name)
