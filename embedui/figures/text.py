"""Running text, with words marked by their role."""

from collections.abc import Callable, Mapping, Sequence

from embedcore.text.concordance import Line
from embedui.figures.colours import CENTRE, OUTSIDE
from embedui.frame.literal import escape


def sentence(
    words: Sequence[str], roles: Mapping[int, str], pick: Callable[[int], str | None] | None = None
) -> str:
    """`roles` marks places as centre, outside, window or negative; `pick` makes places clickable."""
    spans = []
    for i, word in enumerate(words):
        value = pick(i) if pick else None
        click = "" if value is None else f' data-pick="{escape(value)}" tabindex="0" role="button"'
        spans.append(f'<span class="wv-word wv-{roles.get(i, "plain")}"{click}>{escape(word)}</span>')
    return f'<div class="wv-sentence">{"".join(spans)}</div>'


def window_roles(centre: int, window: int, outside: int | None = None) -> dict[int, str]:
    roles = dict.fromkeys(range(centre - window, centre + window + 1), "window") | {centre: "centre"}
    return roles if outside is None else roles | {outside: "outside"}


def note(text: str) -> str:
    return f'<div class="wv-note">{escape(text)}</div>'


def _three_parts(line: Line, marked: str | None = None, window: int = 0) -> tuple[str, str, str]:
    """What stands before the word, the word, and what stands after it."""
    words = [
        f'<b style="color:{OUTSIDE}">{escape(word)}</b>'
        if word == marked and abs(i - line.centre) <= window
        else escape(word)
        for i, word in enumerate(line.words)
    ]
    centre = f'<b style="color:{CENTRE}">{escape(line.words[line.centre])}</b>'
    return " ".join(words[: line.centre]), centre, " ".join(words[line.centre + 1 :])


def concordance_lines(lines: Sequence[Line], marked: str | None = None, window: int = 0) -> str:
    """The word down the middle, as a concordance is printed. `marked` stands out within the window."""
    rows = "".join(
        f'<div class="wv-left"><span>{before}</span></div>{word}<div>{after}</div>'
        for before, word, after in (_three_parts(line, marked, window) for line in lines)
    )
    return f'<div class="wv-concordance">{rows}</div>'


def example_sentences(lines: Sequence[Line]) -> str:
    return "".join(f'<div class="wv-example">{" ".join(_three_parts(line))}</div>' for line in lines)
