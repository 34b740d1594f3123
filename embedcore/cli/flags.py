"""One flag for each setting, and for each option of reading text."""

from collections.abc import Callable, Mapping
from typing import Any

import click

from embedcore.text.preparation import SPLITS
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


TEXT_FLAGS = [
    click.option("--column", help="The text column of a table. Guessed if omitted."),
    click.option("--encoding", help="The text's encoding. Detected if omitted."),
    click.option("--lowercase/--keep-case", default=True, show_default=True),
    click.option(
        "--split",
        type=click.Choice(list(SPLITS)),
        default="words",
        show_default=True,
        help="How text is cut into tokens. spaces takes them as they are, and cleans nothing.",
    ),
    click.option("--stop-words", metavar="CODE|FILE", help="Leave these out: en, zh, de, es, fr, or a file."),
    click.option("--dictionary", metavar="FILE", help="Terms to keep whole, one a line."),
    click.option("--phrases/--no-phrases", default=False, help="Join collocations, such as new_zealand."),
]


def text_flags(command: Command) -> Command:
    """The options of `load_corpus`."""
    for flag in reversed(TEXT_FLAGS):
        command = flag(command)
    return command
