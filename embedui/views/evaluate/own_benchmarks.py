"""The visitor's own word pairs and analogies."""

from collections.abc import Callable
from typing import Any

from embedui.frame.sections import section
from embedui.widgets import uploads


def own_file(files: list[uploads.Received], reader: Callable[..., Any]) -> dict[str, Any]:
    with section():
        if files:
            upload = files[0].upload
            return {
                f"Your {upload.name}": uploads.read(
                    "Reading your file", lambda: reader(upload), files, reader.__name__
                )
            }
    return {}
