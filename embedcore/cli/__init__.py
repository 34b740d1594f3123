"""The `embedcore` command."""

import io
import sys
import warnings

import click

from embedcore.cli import app, bias, classifier, contrast, documents, exercises, tasks, vectors, workspaces
from embedcore.errors import InputError


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="embedcore")
def commands() -> None:
    """Word Vector Lab: train, query, evaluate and map word embeddings (word vectors)."""


for command in (
    app.app,
    vectors.train,
    vectors.neighbours,
    vectors.evaluate,
    vectors.project,
    vectors.convert,
):
    commands.add_command(command)
for command in (
    classifier.classify,
    classifier.predict,
    tasks.align,
    contrast.contrast,
    contrast.trend,
    workspaces.workspaces,
):
    commands.add_command(command)
for command in (exercises.exercises, exercises.mark):
    commands.add_command(command)
for command in (documents.project_documents, documents.compare_document_vectors, documents.near_duplicates):
    commands.add_command(command)
for command in bias.COMMANDS:
    commands.add_command(command)


def main(arguments: list[str] | None = None) -> int:
    """Run a command. A refusal is one line on standard error, and exit status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as standard error does: cp1252 has no 猫
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: click.echo(f"warning: {message}", err=True)
        try:
            return commands.main(arguments, "embedcore", standalone_mode=False) or 0
        except click.exceptions.NoArgsIsHelpError as error:
            click.echo(error.format_message())
            return 0
        except (InputError, click.ClickException) as error:
            message = error.format_message() if isinstance(error, click.ClickException) else str(error)
            click.echo(f"error: {' '.join(message.split())}", err=True)
            return 2
        except click.Abort:
            print("Interrupted.", file=sys.stderr)
            return 130
