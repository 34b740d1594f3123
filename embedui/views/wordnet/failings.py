"""WordNet's five failings, each shown live."""

import streamlit as st

from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.text import lexicon
from embedcore.text.lexicon import Sense
from embedui.figures.colours import CENTRE
from embedui.frame import url
from embedui.frame.awaiting import compute
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.jobs.costs import wordnet_cost
from embedui.queries import wordnet
from embedui.session import runs
from embedui.session.vectors_ref import VectorsRef
from embedui.views.wordnet.senses import need_senses, sense_table
from embedui.views.wordnet.sentences import about_divisions, about_new_words, about_nuance, is_a_synonym
from embedui.widgets import markup
from embedui.widgets.pickers import typed_words
from embedui.widgets.shared_captions import by_headword, spelling

FAILINGS = {
    "nuance": msg("1 Nuance"),
    "new": msg("2 New words"),
    "subjective": msg("3 Subjective"),
    "upkeep": msg("4 Upkeep"),
    "graded": msg("5 No degrees"),
}
NEW_WORDS = "selfie, emoji, smartphone, blockchain, tweet, ninja, wicked, cloud"  # not translated
MORE_OR_LESS_HAPPY = "glad, cheerful, joyful, pleased, sad, wooden"  # not translated
WORKING_YEAR = 1800  # hours


def _nuance() -> None:
    word = url.text(tr("Word"), "nuance", "good", width=250)
    text, senses = about_nuance(word, need_senses)
    st.write(shown(text))
    if senses:
        sense_table(senses, "synonyms", colours={0: CENTRE}, height=350)


def _meanings(senses: list[Sense]) -> str:
    meanings = "; ".join(sense.definition.split(";")[0] for sense in senses[:3])
    return meanings + " …" * (len(senses) > 3) or tr("absent")


def _new_words() -> None:
    if not (words := typed_words(url.text(tr("Words"), "new", NEW_WORDS), 20)):
        raise InputError("Type a word.")
    found = {word: by_headword(word, wordnet.need_senses(word)) for word in words}
    st.write(shown(about_new_words(sum(not groups for groups in found.values()), len(words))))
    rows = [
        (word if base == spelling(word) else tr("{word}, as a form of {base}", word=word, base=base), senses)
        for word, groups in found.items()
        for base, senses in (groups or {spelling(word): []}).items()
    ]
    columns: dict[str, list] = {
        tr("word"): [name for name, _ in rows],
        tr("senses"): [len(senses) for _, senses in rows],
        tr("what WordNet says"): [_meanings(senses) for _, senses in rows],
    }
    markup.table(columns, "new-words", title=tr("New words in WordNet"))


def _subjective() -> None:
    word = url.text(tr("Word"), "divided", "break", width=250)
    text, senses = about_divisions(word, need_senses)
    st.write(shown(text))
    sense_table(senses, "divisions", height=350)


def _upkeep() -> None:
    size = wordnet.need_size()
    label = tr("If each sense and each link took this many minutes to write and check")
    minutes = url.slider(label, "minutes", 5, 1, 30, width=450)
    st.write(
        tr(
            "**It needs people to keep it up.** It has {senses:,} senses of {words:,} words, joined by "
            "{links:,} links, each one somebody's decision. That would be **{years:,.0f} working years** of "
            "{hours:,} hours, for one language.",
            years=(size["senses"] + size["links"]) * minutes / 60 / WORKING_YEAR,
            hours=WORKING_YEAR,
            **size,
        )
    )
    with section():
        vectors = VectorsRef(runs.DEFAULT).vectors()
        st.write(
            tr(
                "Training vectors for {words:,} words took **{seconds:.1f} seconds** here, and needs nothing "
                "but text.",
                words=len(vectors),
                seconds=vectors.origin.seconds,
            )
        )


def _graded() -> None:
    with st.container(horizontal=True):
        word = url.text(tr("Word"), "graded", "happy", width=200)
        typed = url.text(tr("Compared with"), "others", MORE_OR_LESS_HAPPY)
    senses = need_senses(word)
    if not (others := typed_words(typed, 12)):
        raise InputError("Type some words to compare it with.")
    pairs = [(word, other) for other in others]
    trees = compute(msg("Measuring paths in WordNet"), lexicon.tree_similarities, pairs, cost=wordnet_cost)
    columns: dict[str, list] = {
        tr("word"): others,
        tr("a synonym?"): [is_a_synonym(word, senses, other, wordnet.need_senses(other)) for other in others],
        tr("path similarity"): [tree and tree[0] for tree in trees],
    }
    st.write(
        tr(
            "**It has no degrees of likeness.** Two words share a synset or they do not. Path lengths are a "
            "stand-in, but only join two nouns or two verbs. A cosine is a matter of degree for any two "
            "words that have vectors. A dash marks no value."
        )
    )
    with section():
        vectors = VectorsRef(runs.DEFAULT).vectors()
        columns[tr("learned cosine")] = [
            vectors.similarity(word, other) if word in vectors and other in vectors else None
            for other in others
        ]
    markup.table(
        columns, "degrees", bars=list(columns)[2:], title=tr("Degrees of similarity to “{word}”", word=word)
    )


def failings() -> None:
    shows = dict(zip(FAILINGS, (_nuance, _new_words, _subjective, _upkeep, _graded), strict=True))
    shows[url.switch(tr("Failing"), "failing", FAILINGS, label_visibility="collapsed")]()
