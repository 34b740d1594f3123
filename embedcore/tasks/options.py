"""The keywords of `classify` and `align`, as settings."""

from typing import Any, TypeVar

from embedcore.errors import unknown_choice
from embedcore.messages import msg
from embedcore.tasks.settings import TaskSettings
from embedcore.training.device import choose_device

S = TypeVar("S", bound=TaskSettings)


def settings_of(kind: type[S], options: dict[str, Any]) -> S:
    """None is as good as omitted."""
    for name in options:
        if name not in kind.specs():
            raise unknown_choice(msg("setting"), name, kind.specs())
    given = {name: value for name, value in options.items() if value is not None}
    if "seed" in given and "device" not in given and choose_device() != "cpu":
        given["device"] = "cpu"  # a GPU does not repeat
    return kind(**given)
