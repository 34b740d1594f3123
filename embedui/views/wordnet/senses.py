"""Looking a word up in WordNet."""

from typing import Any

import streamlit as st

from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedcore.text import lexicon
from embedcore.text.lexicon import Sense
from embedui.figures.colours import CENTRE
from embedui.figures.trees import hypernym_tree
from embedui.frame import url
from embedui.frame.awaiting import compute
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.jobs.costs import wordnet_cost
from embedui.queries import wordnet
from embedui.widgets import markup
from embedui.widgets.shared_captions import about_senses

MAX_LISTED = 12


def need_senses(word: str) -> list[Sense]:
    if not word:
        raise InputError("Type a word.")
    if senses := wordnet.need_senses(word):
        return senses
    close = compute(msg("Looking for close spellings"), lexicon.close_spellings, word, cost=wordnet_cost)
    absent = msg(
        "{word!r} is not in WordNet 3.0, which has English nouns, verbs, adjectives and adverbs up to 2006.",
        word=word,
    )
    raise InputError(sentences(absent, msg("Close spellings: {words}.", words=close) if close else None))


def sense_table(senses: list[Sense], key: str, **style: Any) -> None:
    columns = {
        tr("sense"): [s.name for s in senses],
        tr("synonyms"): [", ".join(s.synonyms) for s in senses],
        tr("definition"): [s.definition for s in senses],
    }
    markup.table(columns, key, title=tr("Senses in WordNet"), **style)


def _facts(sense: Sense) -> None:
    facts = {
        msg("part of speech"): [shown(sense.part_of_speech)],
        **{lexicon.RELATIONS[name]: words for name, words in sense.relations.items()},
        msg("example sentences"): sense.examples,
    }
    lines = []
    for name, values in facts.items():
        listed = plain("; ".join(values[:MAX_LISTED])) + " …" * (len(values) > MAX_LISTED)
        lines += [tr("- **{name}**: {values}", name=name, values=listed)] if values else []
    st.write("\n".join(lines))


def browse() -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        word = url.text(
            tr("Word"),
            "word",
            wordnet.FIRST_WORD,
            resets=["sense"],
            help=tr("Inflected forms work too: try geese."),
        )
        senses = need_senses(word)
        names = [sense.name for sense in senses]
        sense = senses[names.index(url.get_choice("sense", names, names[0]))]
        synsets = msg("A sense is a *synset*: the words that can mean it.")
        st.write(
            shown(sentences(about_senses(word, senses), synsets, msg("Click one.") if senses[1:] else None))
        )
        sense_table(
            senses,
            "senses",
            on_pick=lambda name: url.put(sense=name),
            colours={senses.index(sense): CENTRE},
            height=250,
        )
        _facts(sense)
    with right:
        if sense.is_instance:
            st.write(tr("**Is an instance of**, from the most general down. Click to move."))
        else:
            st.write(tr("**Is a kind of**, from the most general down. Click to move."))
        markup.show(
            hypernym_tree(sense.hypernym_paths, sense.kinds),
            "tree",
            lambda name: url.put(word=name.rsplit(".", 2)[0].replace("_", " "), sense=name),
            title=tr("{sense} in WordNet's hierarchy", sense=sense.name),
        )
        if not sense.is_in_a_tree:
            st.caption(tr("Only nouns and verbs have hypernyms."))
