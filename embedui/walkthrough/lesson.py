"""A class's own lesson, which its instructor edits in the app. It is stored as a lecture's file."""

import inspect
import math
import re
import typing
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields
from typing import Any

import tomlkit

from embedcore.classroom.members import Instructor
from embedcore.errors import InputError
from embedcore.resources.limits import format_bytes
from embedui.frame import url
from embedui.walkthrough import guide
from embedui.walkthrough.steps import LESSON, LESSON_FILE, Step, lesson_steps, read_steps

MAX_STEPS, MAX_BYTES = 100, 200_000
# A file on the server is trusted. Any visitor can upload a lesson, and some answers run on the page's thread.
LARGEST = {"epochs": 50, "negatives": 20, "k": 100, "most": 300}
FIELDS = [
    "title",
    "minutes",
    "page",
    "state",
    "then",
    "watch",
    "notice",
    "question",
    "ask",
    "answer",
    "answer_state",
]  # not translated
steps_of = lesson_steps


def state_of_page() -> dict[str, Any]:
    """The open page's parameters, with whole numbers written as by hand."""
    given = {name: value for name, value in url.page_parameters().items() if name != "revealed"}
    return {
        name: int(value) if re.fullmatch(r"0|-?[1-9][0-9]{0,8}", value) else value
        for name, value in given.items()
    }


def written(steps: Sequence[Step]) -> str:
    defaults = {
        field.name: field.default if field.default_factory is MISSING else field.default_factory()
        for field in fields(Step)
    }
    tables = tomlkit.aot()
    for step in steps:
        tables.append(table := tomlkit.table())
        table.update(
            {name: _inline(value) for name in FIELDS if (value := getattr(step, name)) != defaults[name]}
        )
    return tomlkit.dumps({"step": tables})


def _inline(value: Any) -> Any:
    if isinstance(value, Mapping):
        (table := tomlkit.inline_table()).update({name: _inline(item) for name, item in value.items()})
        return table
    if isinstance(value, list):
        (array := tomlkit.array()).extend(map(_inline, value))
        return array
    return "".join(value) if isinstance(value, str) else value  # a message becomes its English


def save(instructor: Instructor, steps: Sequence[Step]) -> None:
    if not steps:
        return instructor.detach(LESSON)
    content = written(steps).encode(errors="replace")
    _require_size(len(steps), len(content))
    for step in read_steps(content.decode(), LESSON_FILE):
        _check_answer(step)
    instructor.attach(LESSON, LESSON, LESSON_FILE, content)


def revise(instructor: Instructor, number: int, old: Step, new: Step | None, to: int | None = None) -> None:
    """Replace a step, remove it, or move it `to` another number."""
    steps = steps_of(instructor)
    if steps[number - 1 : number] != [old]:
        raise InputError("The lesson has changed meanwhile, so nothing was done. Try again.")
    del steps[number - 1]
    if new:
        steps.insert((to or number) - 1, new)
    save(instructor, steps)


def read_upload(data: bytes, name: str) -> list[Step]:
    _require_size(0, len(data))
    try:
        text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeError as error:
        raise InputError("{file} is not UTF-8 text. Save it as UTF-8.", file=name) from error
    return read_steps(text, name)


def _require_size(steps: int, size: int) -> None:
    if steps > MAX_STEPS or size > MAX_BYTES:
        raise InputError(
            "A lesson may have {most} steps and {limit} at most.",
            most=MAX_STEPS,
            limit=format_bytes(MAX_BYTES),
        )


def accepted_types(parameter: inspect.Parameter) -> set[type]:
    """Of str, int, float and list, those that a kind of answer takes for this argument."""
    annotation = parameter.annotation
    is_union = typing.get_origin(annotation) in (typing.Union, type(int | str))
    types = {
        list if typing.get_origin(each) else each
        for each in (typing.get_args(annotation) if is_union else [annotation])
    }
    return types | ({int} if float in types else set())


def _check_answer(step: Step) -> None:
    if not step.answer:
        return
    kind, arguments = guide.kind_of(step)
    for name, value in arguments.items():
        is_typed = type(value) in accepted_types(inspect.signature(kind).parameters[name])
        if isinstance(value, list):
            is_typed = is_typed and len(value) <= 100 and all(isinstance(item, str) for item in value)
        elif is_typed and not isinstance(value, str):
            is_typed = math.isfinite(value) and (name == "right" or 0 <= value <= LARGEST.get(name, 1e9))
        if not is_typed:
            raise InputError(
                "In the answer of the step {title!r}, {name} has the wrong type or is out of range.",
                title=step.title,
                name=name,
            )
