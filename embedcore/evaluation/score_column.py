"""Which column of a table of word pairs holds the score."""

import re
from collections.abc import Sequence

import numpy as np

from embedcore.errors import InputError
from embedcore.files.headers import is_number
from embedcore.files.source import warn
from embedcore.files.table import unnamed_column
from embedcore.messages import msg

AVERAGE = r"mean|average|avg|median|gold|overall|final|平均[分值]?|均值"
SCORE = r"scores?|similarity|sim|relatedness|ratings?|human|value|分数|得分|评分|相似度"
# Best first: "Human (mean)", then "similarity score", then "SimLex999" or "score_anna".
NAMES = [
    re.compile(rf"(?i)^(?=.*({AVERAGE}))({AVERAGE}|{SCORE}|[\W_])+$"),
    re.compile(rf"(?i)^({SCORE}|[\W_])*({SCORE})\W*$"),
    re.compile(rf"(?i)({AVERAGE}).*(score|sim|rating|rater|related)|(score|sim|rating|related).*({AVERAGE})"),
    re.compile(rf"(?i){SCORE}|related|rater|annotator|judge"),
    re.compile(rf"(?i){AVERAGE}"),
]
NOT_A_SCORE = re.compile(
    r"(?i)\b(sd|std|stdev|var|variance)(\b|_)|_(sd|std)\b|assoc|^(n|num)[\W_]|count|^id$"
)
LONGEST_NAME = 60
SAMPLE_ROWS = 200
MOST_COMPARED = 200  # columns


def evident_score_column(
    name: str, header: list[str], columns: Sequence[Sequence[str]], numeric: list[int]
) -> int | None:
    """The one of the `numeric` columns that has the best name, or else is the mean of the others."""
    usable = [i for i in numeric if not NOT_A_SCORE.search(header[i])]
    for pattern in NAMES:
        if named := [i for i in usable if pattern.search(header[i][:LONGEST_NAME])]:
            break
    found = named[0] if len(named) == 1 else _average_among(usable, columns)
    if found is None and named:
        raise InputError(
            "{name} has several columns of scores: {columns}. Keep only one of them, or add a column "
            "named average.",
            name=name,
            columns=[header[i] for i in named[:6]],
        )
    return found


def score_column(
    name: str, header: list[str], columns: Sequence[Sequence[str]], numeric: list[int], after: int
) -> int:
    """As above, or else the first number after the second word, which is in the column `after`."""
    if not numeric:
        raise InputError("{name} has no column of scores.", name=name)
    candidates = [i for i in numeric if i > after] or numeric[::-1]
    among = [i for i in numeric if i > after or header[i]]  # row numbers have no name
    if (found := evident_score_column(name, header, columns, among)) is not None:
        return found
    if len(candidates) > 1:
        warn(
            msg(
                "{name}: it has several columns of numbers and none is named score, so {column} was used.",
                name=name,
                column=header[candidates[0]] or unnamed_column(candidates[0] + 1),
            )
        )
    return candidates[0]


def parse_score(cell: str) -> float:
    return float(cell.replace(",", ".").replace("−", "-"))


def _average_among(candidates: list[int], columns: Sequence[Sequence[str]]) -> int | None:
    """The column that is the mean of the others in every row, whatever its name."""
    if not 3 <= len(candidates) <= MOST_COMPARED:
        return None
    rows = zip(*(columns[i][:SAMPLE_ROWS] for i in candidates), strict=True)
    scores = np.array([list(map(parse_score, row)) for row in rows if all(map(is_number, row))])
    if not scores.size or not np.isfinite(scores).all():
        return None
    # The mean of the others is also the mean of all. A mean may be rounded to one decimal.
    errors = np.abs(scores - scores.mean(axis=1, keepdims=True)).max(axis=0)
    best = int(errors.argmin())
    return candidates[best] if errors[best] <= min(0.05, errors.max() / 4) else None
