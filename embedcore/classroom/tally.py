"""How a class answered, as the room may see it: bars with a value for each round."""

import math
import statistics
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from embedcore.classroom.questions import TOP_RATING, Poll, Question, Text, in_language
from embedcore.classroom.room import Answers
from embedcore.messages import msg, msg_n, sentences

MAX_BARS, MAX_TEXTS = 8, 30
Rounds = Sequence[Sequence[Any]]  # each round's answers


class Bar(NamedTuple):
    label: Text | str
    shares: list[float]  # of the full length, by round
    figures: Sequence[Text | str]  # written beside them
    is_right: bool = False


class Chart(NamedTuple):
    title: Text | str
    bars: list[Bar]
    note: str = ""
    is_by_round: bool = True

    def to_json(self, language: str) -> dict[str, Any]:
        bars = [
            bar._asdict()
            | {"label": in_language(bar.label, language)}
            | {"figures": [in_language(figure, language) for figure in bar.figures]}
            for bar in self.bars
        ]
        title, note = (in_language(text, language) for text in (self.title, self.note))
        return {"title": title, "bars": bars, "note": note, "is_by_round": self.is_by_round}


def tallied_rounds(poll: Poll, answers: Answers) -> Rounds:
    return [list(answers.get(round_, {}).values()) for round_ in range(1, poll.tallied + 1)]


def charts(poll: Poll, answers: Answers) -> list[Chart]:
    """Nothing in them depends on the key until that is revealed."""
    if not (rounds := tallied_rounds(poll, answers)):
        return []
    question, right = poll.question, poll.question.key.right if poll.is_revealed else []
    if question.form == "choice":
        counts = list(map(Counter, rounds))
        bars = [
            _counted(option, [count[place] for count in counts], rounds, place in right)
            for place, option in enumerate(question.options)
        ]
        found = [Chart("", bars)]
    elif question.form == "number":
        found = [_histogram(poll, rounds, field) for field in range(max(len(question.options), 1))]
    elif question.form == "ratings":
        found = [_mean_ratings(question, rounds)]
    else:
        found = [_texts(poll, rounds)]
    if poll.is_revealed and question.key.scores:
        scores = [Bar(label, [max(value, 0)], [figure]) for label, value, figure in question.key.scores]
        found.append(Chart(question.key.scores_title, scores, is_by_round=False))
    return found


def about_rounds(poll: Poll, answers: Answers) -> list[str]:
    """A line for each round that has a tally."""
    lines: list[str] = []
    for number, given in enumerate(tallied_rounds(poll, answers), 1):
        line = msg_n("{count:,} answer", "{count:,} answers", len(given))
        if poll.is_revealed and poll.question.key.right and given:
            right = sum(bool(poll.question.is_right(value)) for value in given)
            line = msg("{answers}, {right:,} right", answers=line, right=right)
        lines.append(
            msg("Round {number}: {answers}", number=number, answers=line) if poll.rounds > 1 else line
        )
    return lines


def texts_in(rounds: Iterable[Iterable[Any]]) -> Counter[str]:
    """How often each word or text was given."""
    values = (value for given in rounds for value in given)
    return Counter(text for value in values for text in ([value] if isinstance(value, str) else value))


def _counted(label: Text | str, counts: list[int], rounds: Rounds, is_right: bool) -> Bar:
    shares = [count / max(len(given), 1) for count, given in zip(counts, rounds, strict=True)]
    return Bar(label, shares, [f"{count:,}" for count in counts], is_right)


def visible_texts(poll: Poll, rounds: Rounds) -> list[str]:
    """The most frequent first. A revealed key's words are not the students' own, so they need no review."""
    total, right = texts_in(rounds), poll.question.right_words if poll.is_revealed else set()
    return sorted(total.keys() & {*right, *poll.shown}, key=lambda text: (-total[text], text))


def _texts(poll: Poll, rounds: Rounds) -> Chart:
    right = poll.question.right_words if poll.is_revealed else set()
    counts, shown = [texts_in([given]) for given in rounds], visible_texts(poll, rounds)
    bars = [
        _counted(text, [count[text] for count in counts], rounds, text in right) for text in shown[:MAX_TEXTS]
    ]
    hidden, rare = len(texts_in(rounds)) - len(shown), len(shown) - len(bars)
    notes = (
        msg_n("{count:,} rarer answer is left out.", "{count:,} rarer answers are left out.", rare),
        msg_n(
            "{count:,} distinct answer is hidden until the instructor shows it.",
            "{count:,} distinct answers are hidden until the instructor shows them.",
            hidden,
        ),
    )
    return Chart("", bars, sentences(notes[0] if rare else None, notes[1] if hidden else None))


def _mean_ratings(question: Question, rounds: Rounds) -> Chart:
    bars = []
    for place, pair in enumerate(question.options):
        means = [statistics.fmean(own[place] for own in given) if given else None for given in rounds]
        figures = ["–" if mean is None else f"{mean:.1f}" for mean in means]
        bars.append(Bar(pair, [(mean or 0) / TOP_RATING for mean in means], figures))
    return Chart(msg("The class's mean rating, from 0 to {top}", top=TOP_RATING), bars)


def _histogram(poll: Poll, rounds: Rounds, field: int) -> Chart:
    question = poll.question
    values = [[own[field] for own in given] for given in rounds]
    distinct = sorted({value for own in values for value in own})
    key = question.key if poll.is_revealed and question.key.right else None

    def written(number: float, figures: int = 10) -> str:
        return f"{float(f'{number:.{figures}g}'):z,.10g}{question.unit}"

    if len(distinct) <= MAX_BARS:
        bars = [
            _counted(
                written(value),
                [own.count(value) for own in values],
                rounds,
                bool(key and key.is_near(field, value)),
            )
            for value in distinct
        ]
    else:
        cuts = cuts_for(sorted(value for own in values for value in own))
        counts = [Counter(bisect_right(cuts, value) for value in own) for own in values]
        bars = [
            _counted(
                label,
                [count[place] for count in counts],
                rounds,
                bool(key and place == bisect_right(cuts, key.right[field])),
            )
            for place, label in enumerate(range_labels(list(map(written, cuts))))
        ]
    medians = [written(statistics.median(own), 4) if own else "–" for own in values]
    note: str | None = msg("The median is {median}.", median=" → ".join(medians)) if distinct else None
    if key and key.tolerances[field]:
        tolerance = f"{float(f'{key.tolerances[field]:.2g}'):,.10g}"
        within = msg("An answer within {tolerance} of the right one counts as right.", tolerance=tolerance)
        note = sentences(note, within)
    return Chart(question.options[field] if question.options else "", bars, note or "")


def cuts_for(ordered: Sequence[float]) -> list[float]:
    """Round numbers that divide the middle 80% of the values. So a wild guess does not squash the others."""
    tail = len(ordered) // 10
    low, high = ordered[tail], ordered[-1 - tail]
    least = max((high - low) or abs(high) or 1, abs(high) * 1e-6, 1e-12) / (MAX_BARS - 2)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(size * power for size in (1, 2, 5, 10, 20) if size * power >= least)
    first = math.floor(low / step) + 1
    return [float(f"{place * step:.10g}") for place in range(first, max(math.floor(high / step), first) + 1)]


def range_labels(cuts: Sequence[str]) -> list[str]:
    between = [msg("at least {low}, below {high}", low=low, high=high) for low, high in pairwise(cuts)]
    return [msg("below {high}", high=cuts[0]), *between, msg("at least {low}", low=cuts[-1])]
