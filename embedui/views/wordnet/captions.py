"""What the WordNet page concludes."""

from collections.abc import Callable, Sequence

from embedcore.datasets.wordnet_senses import Sense
from embedcore.messages import msg, msg_n, sentences
from embedui.frame.escaping import quoted
from embedui.widgets.shared_captions import by_headword, spelling

LookUp = Callable[[str], Sequence[Sense]]
LECTURES_EXAMPLE = "proficient"  # which WordNet lists with "good"


def headword_senses(word: str, look_up: LookUp) -> tuple[str, list[Sense], str | None]:
    """The word and its own senses; if it has none, its base form and those, with a sentence that says so."""
    base, own = next(iter(by_headword(word, look_up(word)).items()))
    if base == spelling(word):
        return word, own, None
    own = by_headword(base, look_up(base))[base]  # the form had only those of its own part of speech
    return base, own, msg("WordNet reads {word} as a form of {base}.", word=quoted(word), base=quoted(base))


def other_words(sense: Sense) -> list[str]:
    return [name for name in sense.synonyms if spelling(name) != spelling(sense.headword)]


def about_nuance(word: str, look_up: LookUp) -> tuple[str, list[Sense]]:
    """The caption, and the senses that have synonyms. Its example comes from the first."""
    word, own, reading = headword_senses(word, look_up)
    shared = sorted(filter(other_words, own), key=lambda sense: LECTURES_EXAMPLE not in other_words(sense))
    if not shared:
        return sentences(
            reading, msg("WordNet lists no synonyms of {word}. Try another word.", word=quoted(word))
        ), []
    other = min(other_words(shared[0]), key=lambda name: name != LECTURES_EXAMPLE)
    lost = msg(
        "**Nuance is lost.** WordNet lists {other} as a synonym of {word}, and does not say in which "
        "contexts one can replace the other.",
        other=quoted(other),
        word=quoted(word),
    )
    return sentences(lost, reading), shared


def about_new_words(absent: int, total: int) -> str:
    if not absent:
        found = msg("WordNet has all of these words. Check whether it has the sense that each has today.")
    elif absent == total:
        found = msg("WordNet has none of these words.")
    else:
        found = msg(
            "WordNet lacks {absent} of these {total} words. For the rest, check whether it has the sense "
            "that each has today.",
            absent=absent,
            total=total,
        )
    return sentences(msg("**New words and senses are missing.** WordNet 3.0 dates from 2006."), found)


def about_divisions(word: str, look_up: LookUp) -> tuple[str, list[Sense]]:
    """The caption, and the senses that it counts."""
    word, own, reading = headword_senses(word, look_up)
    if len(own) == 1:
        lines = msg(
            "WordNet's editors gave {word} a single sense. Would you have split it?", word=quoted(word)
        )
    else:
        lines = msg_n(
            "WordNet's editors split {word} into {count} sense. Would you have divided it in the same way?",
            "WordNet's editors split {word} into {count} senses. Would you have divided it in the same way?",
            len(own),
            word=quoted(word),
        )
    return sentences(msg("**The division into senses is subjective.**"), reading, lines), own


def is_a_synonym(word: str, senses: Sequence[Sense], other: str, others: Sequence[Sense]) -> str:
    """A cell of the table: whether two words share a synset, in any case or inflection."""
    if not others:
        return msg("not in WordNet")
    ours = {sense.name: spelling(sense.headword) for sense in senses}
    shared = [ours[sense.name] != spelling(sense.headword) for sense in others if sense.name in ours]
    if any(shared):
        return msg("yes")
    return msg("the same word") if shared or spelling(word) == spelling(other) else msg("no")
