"""The kinds of answer that an instructor states, for questions that nothing here can compute."""

from collections.abc import Sequence

from embedcore.errors import InputError
from embedcore.messages import msg
from embedui.frame.escaping import plain
from embedui.walkthrough import keys
from embedui.walkthrough.keys import Answer


def _stated(right: Sequence[object]) -> str:
    if not right:
        return msg("This question has no single right answer.")
    return msg("The right answer is **{answer}**.", answer=plain(" / ".join(map(str, right))))


def _listed(given: str | Sequence[str]) -> list[str]:
    items = given if isinstance(given, list | tuple) else [given]
    return [text for item in items if (text := str(item).strip())]


def choice(options: Sequence[str], right: str | Sequence[str] = ()) -> Answer:
    options, right = _listed(options), _listed(right)
    if absent := [option for option in right if option not in options]:
        raise InputError("The right answer {answer!r} is not one of the options.", answer=absent[0])
    return Answer(_stated(right), keys.choice(options, right))


def number(right: float | None = None, tolerance: float = 0) -> Answer:
    if not (isinstance(right, int | float | None) and isinstance(tolerance, int | float) and tolerance >= 0):
        raise InputError("The right answer must be a number, and its tolerance a number of at least 0.")
    typed = keys.number("", float("nan") if right is None else right, keys.AMOUNT, tolerance)[:1]
    return Answer(_stated([] if right is None else [f"{right:z.10g}"]), typed)


def word(right: str | Sequence[str] = ()) -> Answer:
    return Answer(_stated(_listed(right)), keys.words("", _listed(right)))


def text(right: str = "") -> Answer:
    """`right` is a model answer, against which nothing is marked."""
    return Answer(plain(right) or _stated([]), keys.free_text())


KINDS = (choice, number, word, text)
