"""What a map of words can be coloured by. `rows` are the mapped words' rows in the vectors."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from embedcore.arguments import LIST, is_path, listed_strings, short_repr
from embedcore.errors import InputError, unknown_choice
from embedcore.io.archives import single_file
from embedcore.io.source import Source, excerpt
from embedcore.io.table import read_table
from embedcore.maps import colours
from embedcore.maps.clusters import clusters
from embedcore.maps.viewer_scene import Scene
from embedcore.messages import msg
from embedcore.resources import storage
from embedcore.text.scripts import to_nfc
from embedcore.vectors.queries import axis_direction
from embedcore.vectors.vectors import Vectors

if TYPE_CHECKING:
    import pandas as pd

NAMED = ("region", "frequency", "cluster")
WORD_COLUMNS = ("word", "words", "term", "token", "lemma", "词", "词语", "单词", "词汇")  # not translated
MAX_NAMED = 3  # words of an axis's end, in the legend


def _find(vectors: Vectors, word: str) -> int | None:
    """A file's phrases are joined by underscores, and people's lists have spaces."""
    row = vectors.find(word)
    return vectors.find(word.replace(" ", "_")) if row is None and " " in word else row


def by_frequency(vectors: Vectors, rows: np.ndarray) -> Scene:
    if (counts := vectors.origin.counts) is not None:
        return colours.by_count(counts[rows]) | {"legendTitle": msg("Count in the corpus")}
    return colours.by_count(rows + 1, are_ranks=True) | {"legendTitle": msg("Position in the vocabulary")}


def cluster_count(words: int) -> int:
    return min(max(round(words**0.5 / 1.5), 2), 10)


def by_cluster(vectors: Vectors, words: Sequence[str]) -> Scene:
    return colours.by_category(clusters(vectors, words, cluster_count(len(words))))


def by_axis(vectors: Vectors, rows: np.ndarray, low: Sequence[str], high: Sequence[str]) -> Scene:
    def named(end: Sequence[str]) -> str:
        return ", ".join(end[:MAX_NAMED]) + "…" * (len(end) > MAX_NAMED)

    cosines = vectors.cosines_to(axis_direction(vectors, low, high))[rows]
    title = msg("Cosine with the axis from {low} (−) to {high} (+)", low=named(low), high=named(high))
    return colours.by_sign(cosines) | {"legendTitle": title}


def by_lists(vectors: Vectors, rows: np.ndarray, lists: Sequence[tuple[str, Collection[str]]]) -> Scene:
    """A word in several lists takes the colour of the shortest, which says most about it."""
    names = np.full(len(vectors), None, object)
    for name, members in sorted(lists, key=lambda entry: -len(entry[1])):
        names[[row for row in map(partial(_find, vectors), members) if row is not None]] = name
    return colours.by_category(names[rows].tolist(), msg("in none of the lists"))


def by_values(vectors: Vectors, rows: np.ndarray, values: "pd.Series") -> Scene:
    """`values` is indexed by word. The exact spelling wins over another case, then the earlier row."""
    source = np.full(len(vectors), -1)
    keys = [str(key) for key in values.index.tolist()]
    for find in (partial(_find, vectors), vectors.index.get):
        for place in range(len(keys) - 1, -1, -1):
            if (row := find(keys[place])) is not None:
                source[row] = place
    if (source[rows] < 0).all():
        raise InputError(
            "None of the words that have a colour is on the map. They begin {words}.",
            words=excerpt(", ".join(keys[:3])),
        )
    if values.dtype == bool:  # reindexing would otherwise leave objects
        values = values.astype("boolean")
    scene = colours.by_column(values.reset_index(drop=True).reindex(source[rows]))
    return scene | ({"legendTitle": values.name} if isinstance(values.name, str) else {})


def _typed(name: str, cells: Sequence[str]) -> "pd.Series":
    """Numbers and dates are read as in a corpus's table."""
    import pandas as pd

    from embedcore.text.table.column import Column

    codes, distinct = pd.factorize(
        pd.Series([to_nfc(cell.strip()) for cell in cells], dtype="string[pyarrow]")
    )
    return Column(name, pd.Series(distinct), codes).series()


def by_metadata(vectors: Vectors, rows: np.ndarray, name: str) -> Scene:
    """By a column that was imported with the vectors."""
    column = _typed(name, vectors.origin.metadata[name]).iloc[rows]
    return colours.by_column(column, msg("no label")) | {"legendTitle": name}


def read_word_table(source: Source) -> "pd.DataFrame":
    """A table's columns, indexed by its words: those of the column named word, or else of the first of text.

    A table of one column is a word list, and gets a column that holds its name.
    """
    import pandas as pd

    with single_file(source) as file:
        table = read_table(file)
        body = [cells for _, cells in table.rows()]
    if len(table.columns) == 1 and table.has_header and table.named(WORD_COLUMNS) is None:
        body.insert(0, table.columns)
    if not body:
        raise InputError("{name} has no rows. Write a word and its value on each line.", name=table.name)
    place = table.named(WORD_COLUMNS)
    if place is None:
        place = next((i for i, words in enumerate(table.mean_word_counts) if words), 0)
    cells = list(zip(*body, strict=True))
    words = [to_nfc(word.strip()) for word in cells[place]]
    # Columns before the words, such as the row numbers that pandas writes, come last.
    others = [*range(place + 1, len(cells)), *range(place)]
    columns = {table.columns[i]: _typed(table.columns[i], cells[i]) for i in others if any(cells[i])}
    return pd.DataFrame(columns or {msg("Word list"): [table.name] * len(words)}).set_axis(words)


def _is_lists(colour: Mapping[Any, Any]) -> bool:
    return bool(colour) and all(
        isinstance(value, list | tuple | set | frozenset) for value in colour.values()
    )


def _by_name(vectors: Vectors, rows: np.ndarray, colour: Any) -> Scene:
    if colour in vectors.origin.metadata:
        return by_metadata(vectors, rows, colour)
    if colour == "frequency":
        return by_frequency(vectors, rows)
    if colour == "cluster":
        return by_cluster(vectors, [vectors.words[row] for row in rows])
    if colour == "region":
        return {}
    if not (path := storage.as_path(colour)).suffix and not path.exists():
        raise unknown_choice(msg("colour"), colour, [*NAMED, *vectors.origin.metadata])
    return by_values(vectors, rows, read_word_table(colour).iloc[:, 0])


def colouring(vectors: Vectors, rows: np.ndarray, colour: Any, aligned: Sequence[Sequence[str]]) -> Scene:
    """For `project`'s `colour`. A plain column belongs to the first list of `aligned` that is as long."""
    import pandas as pd

    if is_path(colour):
        return _by_name(vectors, rows, colour)
    if isinstance(colour, Mapping) and _is_lists(colour):
        return by_lists(vectors, rows, [(str(name), list(map(str, words))) for name, words in colour.items()])
    if isinstance(colour, Mapping):
        return by_values(vectors, rows, pd.Series(dict(colour)))
    if not LIST.accepts(colour) or isinstance(colour, set | frozenset) or getattr(colour, "ndim", 1) != 1:
        raise InputError(
            "colour must be a mapping from words to values, a Series, a list of labels, a name or the path "
            "of a table, not {given}.",
            given=short_repr(colour),
        )
    column = pd.Series(colour if hasattr(colour, "dtype") else list(colour))
    if not pd.api.types.is_integer_dtype(column.index):
        return by_values(vectors, rows, column)
    for words in aligned:
        if len(words) == len(column):
            return by_values(vectors, rows, column.set_axis(list(words)))
    raise InputError(
        "colour has {given:,} labels, but the map has {mapped:,} words and the vocabulary {total:,}. Give "
        "one label for each word, or a mapping from words to labels.",
        given=len(column),
        mapped=len(rows),
        total=len(vectors),
    )


def by_ends(vectors: Vectors, rows: np.ndarray, axis: Any) -> Scene:
    """For `project`'s `axis`."""
    ends = list(axis) if LIST.accepts(axis) else []
    if len(ends) != 2 or not all(isinstance(end, str) or LIST.accepts(end) for end in ends):
        raise InputError(
            "axis must be two words, or two lists of words, not {given}.", given=short_repr(axis)
        )
    low, high = ([end] if isinstance(end, str) else listed_strings("axis", end) for end in ends)
    return by_axis(vectors, rows, low, high)
