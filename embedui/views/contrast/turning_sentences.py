"""What the view of two aligned sets of vectors concludes."""

import numpy as np

from embedcore.evaluation.turning import Turning
from embedcore.messages import msg, msg_n, sentences
from embedui.figures.numbers import fixed, same_as_shown
from embedui.frame.escaping import quoted

WORDS_A_DIMENSION = 5  # with fewer, a turn fits even unrelated vectors to a cosine of about 0.4
NO_TEST = msg(
    "**This has no test.** Vectors alone cannot tell a change of meaning from chance: two seeds on one text "
    "move words too. With the texts, the other views of this page give p and q."
)


def about_turn(found: Turning) -> str:
    before, after = float(found.before.mean()), float(found.after.mean())
    values = {"before": fixed(before, 2), "after": fixed(after, 2), "words": len(found.rows)}
    if same_as_shown(before, after, 2):
        change = msg(
            "The turn changes little. Over the {words:,} shared words, a word's mean cosine with itself "
            "stays at **{after}**.",
            **values,
        )
    else:
        change = msg(
            "Over the {words:,} shared words, the turn takes a word's mean cosine with itself from {before} "
            "to **{after}**. It changes no cosine within either set.",
            **values,
        )
    loose = msg_n(
        "So few words in {count:,} dimension can be fitted closely even if the two sets are unrelated.",
        "So few words in {count:,} dimensions can be fitted closely even if the two sets are unrelated.",
        len(found.turn),
    )
    return sentences(change, loose if len(found.rows) < WORDS_A_DIMENSION * len(found.turn) else None)


def about_ranked(found: Turning, listed: int) -> str:
    """Which words the table lists."""
    sizes = {"listed": listed, "total": len(found.rows)}
    if listed == len(found.rows):
        return msg("The table ranks all {total:,} shared words.", total=listed)
    if found.is_by_frequency:
        return msg("The table ranks the {listed:,} most frequent of the {total:,} shared words.", **sizes)
    return msg(
        "Neither set has word counts, so all {total:,} shared words are ranked. The table lists the "
        "{listed:,} that moved most.",
        **sizes,
    )


def about_moved(words: list[str], cosines: np.ndarray, same_text: bool) -> str:
    """From the listed words, the lowest cosine first."""
    if same_as_shown(cosines[0], 1, 2):
        return msg("No word of the table moved: after the turn each lies on itself.")
    lowest = msg(
        "In the table, no word moved more than {word}, at a cosine of {lowest}. The median is {median}.",
        word=quoted(words[0]),
        lowest=fixed(cosines[0], 2),
        median=fixed(float(np.median(cosines)), 2),
    )
    noise = msg("Both sets come from the same corpus, so none of this is a change of meaning.")
    return sentences(lowest, noise if same_text else None)
