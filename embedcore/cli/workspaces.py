"""`embedcore workspaces`"""

import re
from collections import Counter
from datetime import datetime

import click

from embedcore.cli.options import protect_inputs
from embedcore.errors import InputError
from embedcore.io.source import cannot_read
from embedcore.messages import msg_n
from embedcore.resources import storage
from embedcore.resources.limits import format_bytes
from embedcore.workspace.base import Workspace, label_of
from embedcore.workspace.item import KINDS, Item
from embedcore.workspace.on_disk import DiskWorkspace, all_items, stored_workspaces, workspaces_folder
from embedcore.workspace.project_file import write_project
from embedcore.workspace.project_import import import_project

SHORT_ID = 8
NAMES_SHOWN = 4


@click.group(invoke_without_command=True)
@click.pass_context
def workspaces(context: click.Context) -> None:
    """List, export and delete the app's workspaces on this machine."""
    if not context.invoked_subcommand:
        context.invoke(list_workspaces)


@workspaces.command("list")
@click.argument("workspace", required=False)
def list_workspaces(workspace: str | None) -> None:
    """List all workspaces, the latest first, or the items of one WORKSPACE."""
    if workspace:
        chosen = _find(workspace)
        for item in chosen.items():
            kind = KINDS[item.kind] if chosen.is_whole(item) else "Damaged"
            click.echo(f"{_date(item)}  {kind:<14}  {format_bytes(item.room):>9}  {_name(item)}")
        return
    found = stored_workspaces()
    for held in found:
        click.echo(_outline(held))
    count = msg_n("{count:,} workspace", "{count:,} workspaces", len(found))
    click.echo(f"{count} in {workspaces_folder()}", err=True)


@workspaces.command()
@click.argument("workspace")
@click.option("--out", required=True, help="The project file to write, a zip.")
def export(workspace: str, out: str) -> None:
    """Export a workspace as a project file, which the app can open in any browser."""
    chosen, path = _find(workspace), storage.as_path(out)
    protect_inputs([path], [workspaces_folder()])
    if workspaces_folder().resolve() in path.resolve().parents:
        raise InputError(
            "{path} is inside the workspaces' folder, where deleting a workspace could delete "
            "it. Choose another folder.",
            path=path,
        )
    with storage.atomic_write(path) as temporary, temporary.open("wb") as stream:
        left_out = write_project(chosen, stream)
    for name in left_out:
        click.echo(f"warning: {_printable(name)} is damaged, and was left out.", err=True)
    click.echo(f"Wrote {_count(len(chosen.items()) - len(left_out))} to {out}", err=True)


@workspaces.command("open")
@click.argument("project")
@click.argument("workspace")
def open_into(project: str, workspace: str) -> None:
    """Add a project file's items to a workspace, with no upload limit.

    The app shows the workspace's id under Your files, Open a project.
    """
    is_whole_id = re.fullmatch("[0-9a-f]{32}", workspace)  # an empty workspace has no folder to be found by
    chosen = DiskWorkspace(workspaces_folder() / workspace) if is_whole_id else _find(workspace)
    path = storage.as_path(project)
    try:
        with path.open("rb") as stream:
            opened = import_project(chosen, stream, path.name)
    except OSError as error:
        raise cannot_read(path, error) from error
    for trouble in opened.troubles:
        click.echo(f"warning: {_printable(trouble)}", err=True)
    click.echo(opened.summary, err=True)


@workspaces.command()
@click.argument("workspace")
@click.option("--yes", is_flag=True, help="Do not ask for confirmation.")
def delete(workspace: str, yes: bool) -> None:
    """Delete a workspace and all its items permanently."""
    chosen = _find(workspace)
    count = _count(len(all_items(chosen)))
    if not yes and not click.confirm(f"{_outline(chosen)}\nDelete this workspace permanently?", err=True):
        click.echo("Nothing was deleted.", err=True)
        return
    chosen.erase()
    click.echo(f"Deleted {count}.", err=True)


def _find(start: str) -> DiskWorkspace:
    found = [held for held in stored_workspaces() if start and held.id.startswith(start.lower())]
    if not found:
        raise InputError(
            "No workspace's id starts with {start!r}. “embedcore workspaces” lists them.", start=start
        )
    if len(found) > 1:
        raise InputError(
            "The ids of {count} workspaces start with {start!r}. Type more of the id: {ids}.",
            start=start,
            count=len(found),
            ids=[held.id for held in found],
        )
    return found[0]


def _outline(workspace: Workspace) -> str:
    """Enough for its owner to know it by: when it was used, and the latest names of each kind."""
    items = workspace.items()[::-1]
    size = format_bytes(workspace.size)
    latest = max(all_items(workspace), key=lambda item: item.added)
    lines = [f"{workspace.id[:SHORT_ID]}  last added to {_date(latest)}  {_count(len(items))}  {size}"]
    for kind, count in Counter(item.kind for item in items).items():
        names = [_name(item) for item in items if item.kind == kind][:NAMES_SHOWN]
        more = [f"and {count - len(names):,} more"] * (count > len(names))
        lines.append(f"  {KINDS.get(kind, 'Damaged')}: {'; '.join(names + more)}")
    if removed := sum(len(removal.items) for removal in workspace.removals()):
        lines.append(
            f"  Removed, and not yet deleted: {_count(removed)}  {format_bytes(workspace.removed_size)}"
        )
    return "\n".join(lines)


def _count(count: int) -> str:
    return msg_n("{count:,} item", "{count:,} items", count)


def _date(item: Item) -> str:
    return f"{datetime.fromtimestamp(item.added):%Y-%m-%d %H:%M}"


def _name(item: Item) -> str:
    return _printable(label_of(item))


def _printable(text: str) -> str:
    """A name must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
