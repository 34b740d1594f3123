"""Running text, with words marked by their role."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import regex

from embedcore.messages import msg
from embedcore.text.concordance import ConcordanceLine
from embedcore.text.originals import OriginalSentence
from embedui.figures.colours import CENTRE, OUTSIDE
from embedui.frame.escaping import escape

MAX_CHARS = 500
LETTER = r"[[\p{L}\p{N}]--\p{Han}]"  # Chinese words have no edges to look for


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


def _three_parts(line: ConcordanceLine, marked: str | None = None, window: int = 0) -> tuple[str, str, str]:
    """What stands before the word, the word, and what stands after it."""
    words = [
        f'<b style="color:{OUTSIDE}">{escape(word)}</b>'
        if word == marked and abs(i - line.centre) <= window
        else escape(word)
        for i, word in enumerate(line.words)
    ]
    centre = f'<b style="color:{CENTRE}">{escape(line.words[line.centre])}</b>'
    return " ".join(words[: line.centre]), centre, " ".join(words[line.centre + 1 :])


def concordance_lines(lines: Sequence[ConcordanceLine], marked: str | None = None, window: int = 0) -> str:
    """The word down the middle, as a concordance is printed. `marked` stands out within the window."""
    rows = "".join(
        f'<div class="wv-left"><span>{before}</span></div>{word}<div>{after}</div>'
        for before, word, after in (_three_parts(line, marked, window) for line in lines)
    )
    return f'<div class="wv-concordance">{rows}</div>'


def _spellings(words: Sequence[str]) -> regex.Pattern[str]:
    """How these words may stand in text: in any case, and with spaces where a token has none."""
    patterns = []
    for word in sorted(words, key=len, reverse=True):
        parts = regex.findall(r"\p{Han}|[^\p{Han}\s_]+", word) or [word]
        spelled = r"[\W_]*".join(map(regex.escape, parts)).replace("'", "['’]")
        patterns.append(rf"(?<!{LETTER}(?={LETTER})){spelled}(?!(?<={LETTER}){LETTER})")
    return regex.compile("|".join(patterns), regex.IGNORECASE | regex.V1)


def _with_marks(text: str, spellings: regex.Pattern[str], most: int = MAX_CHARS) -> str:
    """A long one is cut around its first mark."""
    first = spellings.search(text)
    start = max(first.start() - most // 2, 0) if first and len(text) > most else 0
    end = start + most
    if (space := text.find(" ", end, end + 20)) > 0:  # finish the last word
        end = space
    parts = ["… "] * (start > 0)
    for found in spellings.finditer(text, start):
        if found.end() > end:
            break
        parts += [escape(text[start : found.start()]), f'<b style="color:{CENTRE}">{escape(found[0])}</b>']
        start = found.end()
    return "".join([*parts, escape(text[start:end]), " …" * (len(text) > end)])


def marking(words: Sequence[str]) -> Callable[[str], str]:
    """Gives a sentence as markup with these words marked, for a table's cell."""
    spellings = _spellings(words)
    return lambda text: (
        f'<div class="wv-quoted" dir="auto">{_with_marks(text, spellings, MAX_CHARS // 2)}</div>'
    )


def example_sentences(found: Sequence[OriginalSentence], word: str) -> str:
    marked = (_with_marks(row.sentence, _spellings([word]), MAX_CHARS // 4) for row in found)
    return "".join(f'<div class="wv-example" dir="auto">{text}</div>' for text in marked)


def _two_columns(headings: tuple[str, str], rows: Iterable[tuple[str, str]], kind: str) -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(f'<tr><td dir="auto">{first}</td><td>{second}</td></tr>' for first, second in rows)
    table = f'<table class="wv-table"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    return f'<div class="wv-scroll {kind}">{table}</div>'


def written_sentences(found: Sequence[OriginalSentence], words: Sequence[str]) -> str:
    spellings = _spellings(words)
    rows = ((_with_marks(row.sentence, spellings), escape(row.source)) for row in found)
    return _two_columns((msg("sentence"), msg("source")), rows, "wv-written")


def beside_tokens(samples: Sequence[tuple[OriginalSentence, list[str]]]) -> str:
    rows = (
        (
            escape(row.sentence[: MAX_CHARS // 3] + " …" * (len(row.sentence) > MAX_CHARS // 3)),
            sentence(tokens, dict.fromkeys(range(len(tokens)), "token")),
        )
        for row, tokens in samples
    )
    return _two_columns((msg("original text"), msg("tokens")), rows, "wv-beside")
