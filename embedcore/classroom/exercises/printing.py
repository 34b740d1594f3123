"""A problem's numbers as HTML, and a set's sheets and key as a document to print."""

import gettext
import html
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from embedcore.classroom.exercises.handout import Handout, about_precision, decimals_needed
from embedcore.classroom.exercises.names import student_names
from embedcore.classroom.exercises.problem import YOUR_ANSWER, Given, Problem
from embedcore.errors import unknown_choice
from embedcore.messages import Message, catalogue, msg, msg_n

STYLE = Path(__file__).with_name("sheet.css").read_text("utf-8")
POLICY = "default-src 'none'; style-src 'unsafe-inline'"  # not translated
LANGUAGES = ("en", "zh")
ANYONE = "A"  # the name on a sheet that is for no student in particular
Escape = Callable[[object], str]  # it also translates a message


def _table(given: Given, escape: Escape) -> str:
    head = "".join(f'<th scope="col">{escape(name)}</th>' for name in given.columns)
    rows = (
        f'<tr><th scope="row">{escape(name)}</th>'
        + "".join(f"<td>{value:zg}</td>".replace("-", "−") for value in values.astype(float))
        + "</tr>"
        for name, values in zip(given.rows, given.values, strict=True)
    )
    return f"<table><caption>{escape(given.title)}</caption><tr><td></td>{head}</tr>{''.join(rows)}</table>"


def given_html(problem: Problem, escape: Escape) -> str:
    """The sentences and tables of the statement."""
    lines = "".join(f"<li>{' '.join(map(escape, sentence))}</li>" for sentence in problem.sentences)
    tables = "".join(_table(given, escape) for given in problem.given)
    return f'<div class="wv-given">{lines and f"<ol>{lines}</ol>"}{tables}</div>'


def question_heading(handout: Handout, index: int, title: str) -> str:
    points = handout.questions[index].points
    return msg_n(
        "{number}. {title} ({points:g} point)",
        "{number}. {title} ({points:g} points)",
        1 if points == 1 else 2,
        number=index + 1,
        title=title,
        points=points,
    )


def _question(handout: Handout, name: str, index: int, escape: Escape) -> str:
    problem = handout.problem(name, index)
    return (
        f"<article><h2>{escape(question_heading(handout, index, problem.title))}</h2>"
        f"<p>{escape(problem.text)}</p>{given_html(problem, escape)}"
        f'<div class="answer" style="min-height:{1.5 + 1.5 * problem.lines}em">{escape(YOUR_ANSWER)}</div>'
        "</article>"
    )


def _key_row(handout: Handout, name: str, index: int, escape: Escape) -> str:
    problem = handout.problem(name, index)
    answer = problem.key(decimals_needed(handout.tolerance) + 1)
    return f"<tr><th>{escape(question_heading(handout, index, problem.title))}</th><td>{answer}</td></tr>"


def _sheet(handout: Handout, name: str, is_key: bool, escape: Escape) -> str:
    title = msg("{title}: answer key", title=handout.title) if is_key else handout.title
    head = f"<h1>{escape(title)}</h1><p>{escape(msg('Numbers for: {name}', name=name))}</p>"
    parts = "".join(
        (_key_row if is_key else _question)(handout, name, index, escape)
        for index in range(len(handout.questions))
    )
    if is_key:
        return f'<section class="key">{head}<table>{parts}</table></section>'
    return (
        f'<section class="sheet">{head}<p>{escape(about_precision(handout.tolerance))}</p>{parts}</section>'
    )


def _escaped(translations: gettext.NullTranslations, text: object) -> str:
    return html.escape(text.translated(translations) if isinstance(text, Message) else str(text))


def document(handout: Handout, names: Iterable[str], is_key: bool, language: str) -> str:
    """It has no script and fetches nothing. Only the key has answers."""
    if language not in LANGUAGES:
        raise unknown_choice("language", language, LANGUAGES)
    escape = partial(_escaped, catalogue(language))
    sheets = "\n".join(_sheet(handout, name, is_key, escape) for name in student_names(names) or [ANYONE])
    return (
        f'<!doctype html>\n<html lang="{language}"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
        f"<title>{escape(handout.title)}</title><style>{STYLE}</style></head><body>\n{sheets}\n</body></html>\n"
    )
