"""Looking a word up in WordNet, and five limitations of WordNet, each shown live."""

from typing import Any

import streamlit as st

from embedcore.datasets import wordnet_senses
from embedcore.datasets.wordnet_senses import Sense
from embedcore.errors import InputError
from embedcore.messages import msg, sentences
from embedui.figures.colours import CENTRE
from embedui.figures.trees import hypernym_tree
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries import wordnet
from embedui.session import runs
from embedui.session.vectors_ref import VectorsRef
from embedui.views.wordnet.captions import about_divisions, about_new_words, about_nuance, is_a_synonym
from embedui.widgets import markup
from embedui.widgets.pickers import typed_words
from embedui.widgets.shared_captions import about_senses, by_headword, spelling

MAX_LISTED = 12


def _require_senses(word: str) -> list[Sense]:
    if not word:
        raise InputError("Type a word.")
    if senses := await_result(wordnet.look_up_senses(word)):
        return senses
    close = await_result(wordnet.find_close_spellings(word))
    absent = msg(
        "{word!r} is not in WordNet 3.0, which has English nouns, verbs, adjectives and adverbs up to 2006.",
        word=word,
    )
    raise InputError(sentences(absent, msg("Close spellings: {words}.", words=close) if close else None))


def _sense_table(senses: list[Sense], key: str, **style: Any) -> None:
    columns = {
        tr("sense"): [s.name for s in senses],
        tr("synonyms"): [", ".join(s.synonyms) for s in senses],
        tr("definition"): [s.definition for s in senses],
    }
    with st.container(key=f"sense-table-{key}"):
        markup.table(columns, key, title=tr("Senses in WordNet"), **style)


def _facts(sense: Sense) -> None:
    facts = {
        msg("part of speech"): [shown(sense.part_of_speech)],
        **{wordnet_senses.RELATIONS[name]: words for name, words in sense.relations.items()},
        msg("example sentences"): sense.examples,
    }
    lines = []
    for name, values in facts.items():
        listed = plain("; ".join(values[:MAX_LISTED])) + " …" * (len(values) > MAX_LISTED)
        lines += [tr("- **{name}**: {values}", name=name, values=listed)] if values else []
    st.container(key="no-terms-facts").write("\n".join(lines))


def show_senses() -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        word = url.text(
            tr("Word"),
            "word",
            wordnet.FIRST_WORD,
            resets=["sense"],
            help=tr("Inflected forms work too: try mice."),
        )
        senses = _require_senses(word)
        names = [sense.name for sense in senses]
        sense = senses[names.index(url.get_choice("sense", names, names[0]))]
        synsets = msg(
            "Each sense is a *synset*, a set of synonyms. A name such as car.n.01 means the "
            "first noun sense of “car”."
        )
        st.write(
            shown(
                sentences(about_senses(word, senses), synsets, msg("Click a sense.") if senses[1:] else None)
            )
        )
        _sense_table(
            senses,
            "senses",
            on_pick=lambda name: url.put(sense=name),
            colours={senses.index(sense): CENTRE},
            height=250,
        )
        _facts(sense)
    with right:
        if sense.is_instance:
            st.write(
                tr(
                    "**Is an instance of**: the hypernyms of this sense, from the most general down. "
                    "Click one to open it."
                )
            )
        else:
            st.write(
                tr(
                    "**Is a kind of**: the hypernyms of this sense, from the most general down. Click "
                    "one to open it."
                )
            )
        markup.show(
            hypernym_tree(sense.hypernym_paths, sense.kinds),
            "tree",
            lambda name: url.put(word=name.rsplit(".", 2)[0].replace("_", " "), sense=name),
            title=tr("{sense} in WordNet's hierarchy", sense=sense.name),
        )
        if not sense.is_in_a_tree:
            st.caption(tr("Only nouns and verbs have hypernyms."))


LIMITATIONS = {
    "nuance": msg("1 Nuance"),
    "new": msg("2 New words"),
    "subjective": msg("3 Subjective"),
    "upkeep": msg("4 Manual work"),
    "graded": msg("5 Similarity"),
}
NEW_WORDS = "selfie, emoji, smartphone, blockchain, tweet, ninja, wicked, cloud"  # not translated
MORE_OR_LESS_HAPPY = "glad, cheerful, joyful, pleased, sad, wooden"  # not translated
WORKING_YEAR = 1800  # hours


def _nuance() -> None:
    word = url.text(tr("Word"), "nuance", "good", width=250)
    text, senses = about_nuance(word, _require_senses)
    st.write(shown(text))
    if senses:
        _sense_table(senses, "synonyms", colours={0: CENTRE}, height=350)


def _meanings(senses: list[Sense]) -> str:
    meanings = "; ".join(sense.definition.split(";")[0] for sense in senses[:3])
    return meanings + " …" * (len(senses) > 3) or tr("absent")


def _new_words() -> None:
    if not (words := typed_words(url.text(tr("Words"), "new", NEW_WORDS), 20)):
        raise InputError("Type a word.")
    found = {word: by_headword(word, await_result(wordnet.look_up_senses(word))) for word in words}
    st.write(shown(about_new_words(sum(not groups for groups in found.values()), len(words))))
    rows = [
        (word if base == spelling(word) else tr("{word}, as a form of {base}", word=word, base=base), senses)
        for word, groups in found.items()
        for base, senses in (groups or {spelling(word): []}).items()
    ]
    columns: dict[str, list] = {
        tr("word"): [name for name, _ in rows],
        tr("senses"): [len(senses) for _, senses in rows],
        tr("WordNet's definitions"): [_meanings(senses) for _, senses in rows],
    }
    markup.table(columns, "new-words", title=tr("New words in WordNet"))


def _subjective() -> None:
    word = url.text(tr("Word"), "divided", "break", width=250)
    text, senses = about_divisions(word, _require_senses)
    st.write(shown(text))
    _sense_table(senses, "divisions", height=350)


def _upkeep() -> None:
    size = await_result(wordnet.count_entries())
    label = tr("Minutes to write and check each sense and each link")
    minutes = url.slider(label, "minutes", 5, 1, 30, width=450)
    st.write(
        tr(
            "**People must write and update it.** WordNet has {senses:,} senses of {words:,} words, "
            "joined by {links:,} links, all entered by hand. At that rate, one language takes "
            "**{years:,.0f} working years** of {hours:,} hours.",
            years=(size["senses"] + size["links"]) * minutes / 60 / WORKING_YEAR,
            hours=WORKING_YEAR,
            **size,
        )
    )
    with section():
        vectors = VectorsRef(runs.DEFAULT).vectors()
        st.write(
            tr(
                "Training word vectors for {words:,} words took **{seconds:.1f} seconds** here, and "
                "needed only text.",
                words=len(vectors),
                seconds=vectors.origin.seconds,
            )
        )


def _graded() -> None:
    with st.container(horizontal=True):
        word = url.text(tr("Word"), "graded", "happy", width=200)
        typed = url.text(tr("Compared with"), "others", MORE_OR_LESS_HAPPY)
    senses = _require_senses(word)
    if not (others := typed_words(typed, 12)):
        raise InputError("Type some words to compare it with.")
    pairs = [(word, other) for other in others]
    trees = await_result(wordnet.measure_paths(pairs))
    columns: dict[str, list] = {
        tr("word"): others,
        tr("a synonym?"): [
            is_a_synonym(word, senses, other, await_result(wordnet.look_up_senses(other))) for other in others
        ],
        tr("path similarity"): [tree and tree[0] for tree in trees],
    }
    st.write(
        tr(
            "**WordNet gives no degree of similarity.** Two words share a synset or they do not. Path "
            "similarity, 1 / (1 + steps between two senses), is a substitute, but it compares only two "
            "nouns or two verbs. Cosine similarity grades any two words that have vectors. A dash means"
            " that there is no value."
        )
    )
    with section():
        vectors = VectorsRef(runs.DEFAULT).vectors()
        columns[tr("cosine similarity")] = [
            vectors.similarity(word, other) if word in vectors and other in vectors else None
            for other in others
        ]
    markup.table(
        columns, "degrees", bars=list(columns)[2:], title=tr("Degrees of similarity to “{word}”", word=word)
    )


def show_limitations() -> None:
    shows = dict(zip(LIMITATIONS, (_nuance, _new_words, _subjective, _upkeep, _graded), strict=True))
    shows[url.switch(tr("Limitation"), "failing", LIMITATIONS, label_visibility="collapsed")]()
