"""A word's n-grams as a grid: a row for each length, and a column for each place where one starts."""

from embedcore.experiments.word_parts import WordParts
from embedcore.messages import msg
from embedui.figures.colours import signed
from embedui.figures.numbers import fixed
from embedui.frame.literal import escape


def _percent(share: float) -> str:
    return f"{fixed(100 * share, 1)}%".replace("-", "−")


def ngram_grid(found: WordParts) -> str:
    shares = {part.ngram: part.share for part in found.parts}
    largest = max(map(abs, shares.values()))
    marked, drawn = f"<{found.word}>", set()

    def cell(ngram: str | None, name: str) -> str:
        if ngram in drawn or ngram not in shares:
            why = msg("again") if ngram in shares else msg("unseen")
            return f'<td class="wv-zero wv-ngram">{escape(name)}<br>{escape(why)}</td>'
        drawn.add(ngram)
        style = f"background:{signed(shares[ngram], largest)}"
        return f'<td class="wv-ngram" style="{style}"><b>{escape(name)}</b><br>{_percent(shares[ngram])}</td>'

    rows = {msg("whole"): cell(None, found.word)}
    for n in found.lengths:
        within = found.word if n == 1 else marked
        ngrams = (within[start : start + n] for start in range(len(within) - n + 1))
        rows[msg("{n}-grams", n=n)] = "".join(cell(ngram, ngram) for ngram in ngrams)
    body = "".join(f"<tr><th>{escape(name)}</th>{cells}</tr>" for name, cells in rows.items())
    return f'<div class="wv-scroll"><table class="wv-heat wv-ngrams">{body}</table></div>'
