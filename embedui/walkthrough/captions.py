"""What the walkthrough's answers conclude."""

from collections.abc import Mapping, Sequence
from functools import reduce

from embedcore.evaluation.intervals import Difference
from embedcore.messages import msg, msg_n, sentences
from embedui.figures.numbers import same_as_shown
from embedui.frame.escaping import plain, quoted

Found = Sequence[tuple[str, float]]
OVERLAPS = (msg("The same words"), msg("Some words in common"), msg("No word in common"))


def listed(found: Found) -> str:
    if not found:
        return msg("There are no nearest neighbours, because all the cosine similarities are equal.")
    words = [msg("**{word}** ({cosine:.2f})", word=plain(word), cosine=cosine) for word, cosine in found]
    return msg("{words}.", words=words)


def side_by_side(values: Sequence[tuple[str, str]]) -> str:
    """One value for each label."""
    parts = [msg("{label}: **{value}**", label=plain(label), value=value) for label, value in values]
    return msg("{values}.", values=reduce(lambda a, b: msg("{first}; {second}", first=a, second=b), parts))


def _shared(lists: Mapping[str, Found]) -> set[str]:
    return set.intersection(*({word for word, _ in found} for found in lists.values()))


def overlap(lists: Mapping[str, Found]) -> str:
    """One of OVERLAPS."""
    if not (shared := _shared(lists)):
        return OVERLAPS[2]
    return OVERLAPS[any(len(found) > len(shared) for found in lists.values())]


def ask_for_neighbour(word: str, count: int) -> str:
    return msg_n(
        "Type the nearest neighbour of {word}.",
        "Type one of the {count} nearest neighbours of {word}.",
        count,
        word=quoted(word),
    )


def about_closest_sense(means: Found) -> str:
    """`means` has each word's mean cosine similarity to the neighbours."""
    ranked = sorted(means, key=lambda item: -item[1])
    if len(ranked) > 1 and same_as_shown(ranked[0][1], ranked[1][1], 2):
        words = [plain(word) for word, _ in ranked[:2]]
        return msg("On average they are equally similar to these words: {words}.", words=words)
    return msg("On average they are more similar to *{word}*.", word=plain(ranked[0][0]))


def about_lists(lists: Mapping[str, Found]) -> str:
    """Each model's neighbours on a line of its own, and what they share."""
    lines = [
        msg("- {label}: {words}", label=plain(name), words=listed(found)) for name, found in lists.items()
    ]
    if not (shared := _shared(lists)):
        verdict = msg("The lists have no word in common.")
    elif overlap(lists) == OVERLAPS[0]:
        verdict = msg("The lists hold the same words.")
    else:
        verdict = msg_n("The lists share {count} word.", "The lists share {count} words.", len(shared))
    return reduce(lambda above, line: msg("{above}\n{line}", above=above, line=line), lines, verdict)


def about_nearer(word: str, cosines: Found) -> str:
    ranked = sorted(cosines, key=lambda item: -item[1])
    by_cosine = msg("By cosine similarity: {words}", words=listed(ranked))
    if len(ranked) < 2:
        return by_cosine
    if same_as_shown(ranked[0][1], ranked[1][1], 2):
        return sentences(msg("It is a tie."), by_cosine)
    nearest = msg("{word} is nearer to {other}.", word=quoted(word), other=quoted(ranked[0][0]))
    return sentences(nearest, by_cosine)


def about_association(word: str, first: str, second: str, difference: float) -> str:
    """`first` and `second` are the first words of two lists."""
    if same_as_shown(difference, 0):
        return msg("{word} has the same mean cosine similarity to both lists.", word=quoted(word))
    nearer, further = (first, second) if difference > 0 else (second, first)
    return msg(
        "{word} is more strongly associated with the list that starts with {nearer}. Its mean cosine "
        "similarity to that list is **{gap:.3f}** higher than to the list that starts with {further}.",
        word=quoted(word),
        nearer=quoted(nearer),
        further=quoted(further),
        gap=abs(difference),
    )


def about_lead(first: str, second: str, gap: Difference) -> str:
    if not gap.sign:
        return msg("The difference is not statistically significant.")
    return msg(
        "{label} is ahead, and the difference is statistically significant.",
        label=plain(first if gap.sign > 0 else second),
    )


def about_loss(before: float, after: float) -> str:
    if same_as_shown(before, after):
        return msg("The loss stays at **{loss:.3f}**.", loss=before)
    if after < before:
        return msg("The loss falls from **{before:.3f}** to **{after:.3f}**.", before=before, after=after)
    return msg("The loss rises from **{before:.3f}** to **{after:.3f}**.", before=before, after=after)


def about_objective(start: float, end: float, floor: float) -> str:
    course = msg("J(θ) goes from {start:.2f} to **{end:.2f}**.", start=start, end=end)
    if same_as_shown(floor, 0, 2):
        return sentences(course, msg("On this text its minimum rounds to 0."))
    return sentences(course, msg("No model can get below **{floor:.2f}** on this text.", floor=floor))
