"""One flag for each setting."""

from collections.abc import Callable, Mapping
from typing import Any

import click

from embedcore.training.settings import Spec

Command = Callable[..., None]


def setting_flags(specs: Mapping[str, Spec]) -> Callable[[Command], Command]:
    """A flag that is omitted arrives as None."""

    def add(command: Command) -> Command:
        for name, spec in reversed(list(specs.items())):
            kind: dict[str, Any] = {"type": click.Choice(spec.choices) if spec.choices else spec.kind}
            if spec.kind is bool:
                kind = {"is_flag": True}
            command = click.option(f"--{name.replace('_', '-')}", default=None, help=spec.about, **kind)(
                command
            )
        return command

    return add
