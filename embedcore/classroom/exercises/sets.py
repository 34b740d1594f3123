"""An instructor's set of exercises, and its file."""

import json
import os
import secrets
import tomllib
from collections.abc import Iterable, Mapping
from typing import Any

from embedcore.arguments import LIST, PATH, STRING, instance_of, short_repr
from embedcore.classroom.exercises import printing
from embedcore.classroom.exercises.handout import Handout, Question, derived, write_link
from embedcore.classroom.exercises.problem import DEFAULT_TOLERANCE
from embedcore.classroom.exercises.stored_text import read_small, require_format
from embedcore.errors import InputError, unknown_choice
from embedcore.io.source import Source, open_source
from embedcore.messages import msg
from embedcore.resources.storage import as_path, atomic_write

FORMAT = 1
MIN_SEED, MAX_SEED = 16, 200  # characters; students could find a shorter seed by trying them all
LOCAL = "http://localhost:8501"
SECRET = msg(
    "A set of exercises for Word Vector Lab. Keep this file from students: its seed gives the answers."
)


class ExerciseSet:
    """Homework in which each student has their own numbers, which follow from the seed and their name.

    Args:
        questions: Up to 30. Each is a kind, such as "cosine", or a mapping with a "kind", and optionally
            a "size" ("small", "medium" or "large") and its "points". docs/exercises.md lists the kinds.
        title: What students see it called.
        tolerance: How far each number may be off, as a share of the answer's largest entry: 0.0001 to 0.05.
        seed: A secret of at least 16 characters. By default a new one is drawn. Marking needs it, so `save`
            the set.

    >>> import embedcore as ec
    >>> ec.ExerciseSet(["cosine", {"kind": "ppmi", "points": 2}], "Week 1")
    <ExerciseSet 'Week 1': cosine, ppmi>
    """

    def __init__(
        self,
        questions: Iterable[str | Mapping[str, Any]],
        title: str = "Homework",  # not translated
        tolerance: float = DEFAULT_TOLERANCE,
        seed: str | None = None,
    ) -> None:
        LIST.require(questions=questions)
        self.seed = secrets.token_hex(16) if seed is None else seed
        if not (
            isinstance(self.seed, str) and MIN_SEED <= len(self.seed) <= MAX_SEED and self.seed.isprintable()
        ):
            raise InputError(
                "The seed must be text of {least} to {most} characters, so that students cannot guess it.",
                least=MIN_SEED,
                most=MAX_SEED,
            )
        listed = tuple(map(_question, questions))
        self.handout = Handout(title, listed, tolerance, derived(derived(self.seed)))

    def __repr__(self) -> str:
        kinds = ", ".join(question.kind for question in self.handout.questions)
        return f"<{type(self).__name__} {self.handout.title!r}: {kinds}>"

    def link(self, address: str = LOCAL, solutions: bool = False) -> str:
        """Make the link for students. It does not hold the seed, and works in any copy of the app.

        Args:
            address: Where the app runs.
            solutions: Whether the link also shows each student their marks and worked solutions. Give that
                one out only after the deadline.

        Returns:
            A URL.
        """
        STRING.require(address=address)
        return write_link(self.handout, address, derived(self.seed) if solutions else None)

    def sheets(self, names: Iterable[str] = (), key: bool = False, language: str = "en") -> str:
        """Lay the set out for printing, with each student's sheet starting a page.

        Args:
            names: The students. With none, there is one sheet, for the name "A".
            key: Whether to give the answer key in place of the questions.
            language: "en" or "zh".

        Returns:
            An HTML document.
        """
        return printing.document(self.handout, names, key, language)

    def to_toml(self) -> str:
        def line(name: str, value: object) -> str:  # JSON's strings and numbers are TOML's too
            return f"{name} = {json.dumps(value, ensure_ascii=False)}\n"

        handout = self.handout
        head = {"format": FORMAT, "title": handout.title, "tolerance": handout.tolerance, "seed": self.seed}
        tables = [head, *map(vars, handout.questions)]
        body = "\n[[question]]\n".join("".join(line(*entry) for entry in table.items()) for table in tables)
        return f"# {SECRET}\n{body}"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the set file, which holds the secret seed.

        Args:
            path: The file, such as "week1.toml".
        """
        PATH.require(path=path)
        with atomic_write(as_path(path)) as temporary:
            temporary.write_text(self.to_toml(), "utf-8")


EXERCISES = instance_of(ExerciseSet, msg("{name} must be a set of exercises, not {given}."))


def _require_fields(table: Mapping[str, Any], known: Iterable[str]) -> None:
    for name in table:
        if name not in known:
            raise unknown_choice(msg("field"), name, known)


def _question(given: str | Mapping[str, Any]) -> Question:
    if isinstance(given, str):
        return Question(given)
    if not isinstance(given, Mapping):
        raise InputError(
            "Each of the questions must be a kind or a table of fields, not {given}.", given=short_repr(given)
        )
    _require_fields(given, ("kind", "size", "points"))
    return Question(**{"kind": "", **given})


def parse_set(text: str, name: str) -> ExerciseSet:
    try:
        fields = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError("{name} is not a set file in TOML: {cause}.", name=name, cause=str(error)) from error
    if not isinstance(fields.get("question"), list):
        raise InputError("{name} is not a set file: it has no [[question]] tables.", name=name)
    require_format(fields, FORMAT, name)
    try:
        _require_fields(fields, ("format", "title", "tolerance", "seed", "question"))
        options = {field: fields[field] for field in ("title", "tolerance") if field in fields}
        return ExerciseSet(fields["question"], seed=fields.get("seed", ""), **options)
    except InputError as error:
        raise InputError("The set {name} has a fault. {cause}", name=name, cause=error.message) from error


def load_exercises(source: Source) -> ExerciseSet:
    """Read a set file.

    Args:
        source: The path of a file that `ExerciseSet.save` or the app wrote, or one like it written by hand.

    Returns:
        An `ExerciseSet`.

    >>> import embedcore as ec
    >>> ec.ExerciseSet(["cosine"], "Week 1").save("week1.toml")
    >>> ec.load_exercises("week1.toml")
    <ExerciseSet 'Week 1': cosine>
    """
    file = open_source(source)
    return parse_set(read_small(file), file.name)
