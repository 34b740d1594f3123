"""Looking a word up in WordNet."""

from typing import Any

import streamlit as st

from embedcore.errors import InputError
from embedcore.text import lexicon
from embedcore.text.lexicon import Sense
from embedui.figures.colours import CENTRE
from embedui.figures.tree import hypernym_tree
from embedui.frame import url
from embedui.frame.literal import plain, quoted
from embedui.widgets import markup
from embedui.work.keeping import compute_and_keep
from embedui.work.waiting import compute

FIRST_WORD = "car"


def need_senses(word: str) -> list[Sense]:
    if not word:
        raise InputError("Type a word.")
    # Opening WordNet takes seconds, and the word that the page opens on should not wait for that.
    if senses := (compute_and_keep if word == FIRST_WORD else compute)(
        "Opening WordNet", lexicon.senses, word
    ):
        return senses
    close = compute("Looking for close spellings", lexicon.close_spellings, word)
    raise InputError(
        f"{word!r} is not in WordNet 3.0, which has English nouns, verbs, adjectives and adverbs up to 2006."
        + f" Close spellings: {', '.join(close)}." * bool(close)
    )


def sense_table(senses: list[Sense], key: str, **style: Any) -> None:
    columns = {
        "sense": [s.name for s in senses],
        "synonyms": [", ".join(s.synonyms) for s in senses],
        "definition": [s.definition for s in senses],
    }
    markup.table(columns, key, **style)


def browse() -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        word = url.text(
            "Word", "word", FIRST_WORD, resets=["sense"], help="Inflected forms work too: try geese."
        )
        senses = need_senses(word)
        names = [sense.name for sense in senses]
        sense = senses[names.index(url.get_choice("sense", names, names[0]))]
        st.write(
            f"{quoted(word)} has **{len(senses)} sense{'s' * (len(senses) > 1)}**. Each is a *synset*: the "
            "words that can mean it. Click one."
        )
        sense_table(
            senses,
            "senses",
            on_pick=lambda name: url.put(sense=name),
            colours={senses.index(sense): CENTRE},
            height=250,
        )
        facts = {"part of speech": [sense.part_of_speech], **sense.relations, "examples": sense.examples}
        st.write(
            "\n".join(
                f"- **{name}**: {plain('; '.join(values[:12]))}" for name, values in facts.items() if values
            )
        )
    with right:
        st.write("**Is a kind of**, from the most general down. Click to move.")
        markup.show(
            hypernym_tree(sense.hypernym_paths, sense.kinds),
            "tree",
            lambda name: url.put(word=name.rsplit(".", 2)[0].replace("_", " "), sense=name),
        )
        if len(sense.hypernym_paths[0]) == 1 and sense.part_of_speech in ("adjective", "adverb"):
            st.caption("Only nouns and verbs have hypernyms.")
