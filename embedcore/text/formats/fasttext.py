"""fastText's labelled lines, as a table of labels and texts."""

import re

from embedcore.io.decoding import TextFile
from embedcore.io.registry import CONTENT
from embedcore.io.source import warn
from embedcore.io.table import Table, TableFormat
from embedcore.messages import msg_n
from embedcore.text.two_columns import whole_lines

PREFIX = "__label__"
# fastText's own example script leaves a comma between the label and the text.
LABEL = re.compile(rf'(?<!\S){PREFIX}([^\s,;"]+)(?: ?,)?(?!\S)')


def _is_fasttext(source: TextFile) -> bool:
    top = [line for line in source.start.split("\n") if line.strip()][:20]
    marked = [bool(LABEL.search(line.lstrip('"'))) for line in top]
    return 2 * sum(marked) > len(top) and (marked[0] or "\t" not in top[0])  # else it is a TSV file's header


def _read(source: TextFile) -> Table:
    text, rows, several = source.text, [], []
    for number, line in enumerate(whole_lines(text), 1):
        if line.startswith(f'"{PREFIX}') and line.endswith('"'):  # saved as a CSV file of one column
            line = line[1:-1].replace('""', '"')
        labels = LABEL.findall(line) or [""]
        if line:
            rows.append((number, [labels[0], LABEL.sub("", line)]))
        if len(set(labels)) > 1:
            several.append(number)
    if several:
        warn(
            msg_n(
                "{name}: {count:,} text, on line {line}, has several labels. Its first was taken.",
                "{name}: {count:,} texts, from line {line}, have several labels. Their first was taken.",
                len(several),
                name=text.name,
                line=several[0],
            )
        )
    return Table(text.name, ["label", "text"], lambda: rows, text.encoding, has_header=False)


FASTTEXT = TableFormat(label="fastText", suffixes=(), precedence=CONTENT + 15, sniff=_is_fasttext, read=_read)
