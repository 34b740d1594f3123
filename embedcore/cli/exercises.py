"""`embedcore exercises` and `embedcore mark`"""

import click

from embedcore.classroom.exercises import gradebook
from embedcore.classroom.exercises.kinds import KINDS
from embedcore.classroom.exercises.printing import LANGUAGES
from embedcore.classroom.exercises.problem import DEFAULT_TOLERANCE
from embedcore.classroom.exercises.sets import LOCAL, ExerciseSet, load_exercises
from embedcore.cli.options import protect_inputs
from embedcore.errors import InputError
from embedcore.io.decoding import decode
from embedcore.io.safe_csv import to_csv
from embedcore.io.source import open_source
from embedcore.messages import msg_n
from embedcore.resources.storage import as_path, atomic_write, check_writable

SET = click.argument("set_file", metavar="SET")
ROSTER = click.option("--roster", metavar="FILE", help="The students' names, one on each line.")


def _names(roster: str | None) -> list[str]:
    return list(decode(open_source(roster)).lines()) if roster else []


@click.group()
def exercises() -> None:
    """Make a set of exercises, and give it out as a link or on paper."""


def _question(written: str) -> dict[str, object]:
    kind, _, rest = written.partition(":")
    size, _, points = rest.partition(":")
    try:
        value = float(points or 1)
    except ValueError:
        raise InputError(
            f"Write a question as KIND:SIZE:POINTS, such as ppmi:large:2, not {written}"
        ) from None
    return {"kind": kind, "size": size or "small", "points": int(value) if value.is_integer() else value}


@exercises.command(epilog=f"Kinds: {', '.join(KINDS)}. Sizes: small, medium, large.")
@SET
@click.argument("questions", metavar="KIND[:SIZE[:POINTS]]...", nargs=-1, required=True)
@click.option("--title", default="Homework", show_default=True, help="What students see the set called.")
@click.option(
    "--tolerance",
    default=DEFAULT_TOLERANCE,
    show_default=True,
    help="How far each number may be off, as a share of the answer's largest entry.",
)
def new(set_file: str, questions: tuple[str, ...], title: str, tolerance: float) -> None:
    """Write a new SET file, with a secret seed."""
    if as_path(set_file).exists():
        raise InputError(
            "{path} exists, and its answers could not be marked without its seed. Choose another name.",
            path=set_file,
        )
    ExerciseSet(map(_question, questions), title, tolerance).save(set_file)
    click.echo(f"Wrote {set_file}. Keep it from students: its seed gives the answers.", err=True)


@exercises.command()
@SET
@click.option("--address", default=LOCAL, show_default=True, help="Where the app runs.")
@click.option("--solutions", is_flag=True, help="The link for after the deadline, with marks and solutions.")
def link(set_file: str, address: str, solutions: bool) -> None:
    """Print the link for students. It does not hold the seed."""
    click.echo(load_exercises(set_file).link(address, solutions))


@exercises.command("print")
@SET
@click.option("--out", required=True, help="The HTML file of question sheets to write.")
@click.option("--key", help="The HTML file of answers to write. By default, it is named after --out.")
@ROSTER
@click.option("--language", type=click.Choice(LANGUAGES), default="en", show_default=True)
def print_set(set_file: str, out: str, key: str | None, roster: str | None, language: str) -> None:
    """Write a sheet for each student, and the answer key, to print from a browser."""
    loaded, names, sheets = load_exercises(set_file), _names(roster), as_path(out)
    check_writable(sheets)
    paths = [sheets, as_path(key) if key else sheets.with_stem(f"{sheets.stem}-key")]
    protect_inputs(paths, [set_file, roster])
    for path, is_key in zip(paths, (False, True), strict=True):
        with atomic_write(path) as temporary:
            temporary.write_text(loaded.sheets(names, is_key, language), "utf-8")
    click.echo(f"Wrote the sheets to {paths[0]}, and the key to {paths[1]}", err=True)


@click.command()
@SET
@click.argument("answers", nargs=-1, required=True)
@click.option("--out", help="The gradebook to write, a CSV file. Two more tables are written beside it.")
@ROSTER
def mark(set_file: str, answers: tuple[str, ...], out: str | None, roster: str | None) -> None:
    """Mark the answer files in a folder or a zip archive, ANSWERS, against a SET of exercises.

    Without --out, the gradebook is printed as CSV. Each question's success rate and commonest slip go to
    standard error.
    """
    paths = gradebook.csv_paths(as_path(out)) if out else []
    for path in paths:
        check_writable(path)
    protect_inputs(paths, [set_file, roster, *answers])
    book = gradebook.mark(set_file, answers, _names(roster))
    if out:
        book.save(out)
    else:
        click.echo(to_csv(book.student_columns()).decode("utf-8-sig").replace("\r\n", "\n"), nl=False)
    for student in book.students:
        if student.note:
            click.echo(f"warning: {student.name}: {student.note}", err=True)
    for row in book.questions.itertuples():
        slip = f"  {row.slip_count} × {row.commonest_slip}" if row.slip_count else ""
        click.echo(f"q{row.question:<3}{row.kind:<21}{row.success_rate:>4.0%} correct{slip}", err=True)
    if out:
        students = msg_n("{count:,} student", "{count:,} students", len(book.students))
        click.echo(f"Wrote the marks of {students} to {', '.join(map(str, paths))}", err=True)
