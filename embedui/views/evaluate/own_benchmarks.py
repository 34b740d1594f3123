"""The visitor's own word pairs and analogies."""

from collections.abc import Callable
from typing import Any

from embedcore.messages import msg
from embedui.frame.sections import section
from embedui.widgets import uploads


def own_file(files: list[uploads.Received], reader: Callable[..., Any]) -> dict[str, Any]:
    with section():
        if files:
            upload = files[0].upload
            return {
                msg("Your {name}", name=upload.name): uploads.read(
                    msg("Reading your file"), lambda: reader(upload), files, reader.__name__
                )
            }
    return {}
