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


def _run(words: Sequence[str], marked: str | None) -> str:
    return " ".join(
        f'<b style="color:{OUTSIDE}">{escape(w)}</b>' if w == marked else escape(w) for w in words
    )


def concordance_lines(lines: Sequence[Line], marked: str | None = None) -> str:
    """The word down the middle, as a concordance is printed."""
    rows = "".join(
        f'<div class="wv-left"><span>{_run(words[:at], marked)}</span></div>'
        f'<b style="color:{CENTRE}">{escape(words[at])}</b><div>{_run(words[at + 1 :], marked)}</div>'
        for words, at in lines
    )
    return f'<div class="wv-concordance">{rows}</div>'


def example_sentences(lines: Sequence[Line]) -> str:
    return "".join(
        f'<div class="wv-example">{_run(words[:at], None)} <b style="color:{CENTRE}">{escape(words[at])}</b> '
        f"{_run(words[at + 1 :], None)}</div>"
        for words, at in lines
    )
