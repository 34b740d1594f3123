"""WordNet's five failings, each shown live."""

import streamlit as st

from embedcore.errors import InputError
from embedcore.text import lexicon
from embedui.figures.colours import CENTRE
from embedui.frame import url
from embedui.frame.literal import quoted
from embedui.frame.sections import section
from embedui.views.wordnet.senses import need_senses, sense_table
from embedui.widgets import markup
from embedui.widgets.pickers import split_words
from embedui.work import runs
from embedui.work.choices import Choice
from embedui.work.waiting import compute

FAILINGS = {
    "nuance": "1 Nuance",
    "new": "2 New words",
    "subjective": "3 Subjective",
    "upkeep": "4 Upkeep",
    "graded": "5 No degrees",
}


def _nuance() -> None:
    word = url.text("Word", "nuance", "good", width=250)
    senses = [sense for sense in need_senses(word) if len(sense.synonyms) > 1]
    if not senses:
        raise InputError(f"WordNet lists no synonyms of {word!r}. Try another word.")
    senses.sort(key=lambda sense: "proficient" not in sense.synonyms)
    other = next(
        name for name in ("proficient", *senses[0].synonyms) if name in senses[0].synonyms and name != word
    )
    st.write(
        f"**Nuance is lost.** WordNet lists {quoted(other)} with {quoted(word)}, with no note of when, or "
        "how nearly, one can stand for the other."
    )
    sense_table(senses, "synonyms", colours={0: CENTRE}, height=350)


def _new_words() -> None:
    words = split_words(
        url.text("Words", "new", "selfie, emoji, smartphone, blockchain, tweet, ninja, wicked, cloud")
    )[:20]
    found = [compute("Opening WordNet", lexicon.senses, word) for word in words]
    st.write(
        "**New words and senses are missing.** WordNet 3.0 dates from 2006, and lacks "
        f"{sum(not senses for senses in found)} of these {len(words)} outright. For the rest, look for "
        "today's sense."
    )
    meanings = [
        "; ".join(sense.definition.split(";")[0] for sense in senses[:3]) + " …" * (len(senses) > 3)
        or "absent"
        for senses in found
    ]
    markup.table(
        {"word": words, "senses": [len(senses) for senses in found], "what WordNet says": meanings},
        "new-words",
    )


def _subjective() -> None:
    word = url.text("Word", "divided", "break", width=250)
    senses = need_senses(word)
    st.write(
        f"**The divisions are subjective.** Its makers split {quoted(word)} into {len(senses)} senses. "
        "Would you have drawn the same lines?"
    )
    sense_table(senses, "divisions", height=350)


def _upkeep() -> None:
    size = compute("Counting WordNet", lexicon.size)
    minutes = url.slider(
        "If each sense and each link took this many minutes to write and check",
        "minutes",
        5,
        1,
        30,
        width=450,
    )
    years = (size["senses"] + size["links"]) * minutes / 60 / 1800
    st.write(
        f"**It needs people to keep it up.** It has {size['senses']:,} senses of {size['words']:,} words, "
        f"joined by {size['links']:,} links, each one somebody's decision. That would be **{years:,.0f} "
        "working years** of 1,800 hours, for one language."
    )
    with section():
        vectors = Choice(runs.DEFAULT).vectors()
        st.write(
            f"Training vectors for {len(vectors):,} words took **{vectors.origin.seconds:.1f} seconds** "
            "here, and needs nothing but text."
        )


def _graded() -> None:
    with st.container(horizontal=True):
        word = url.text("Word", "graded", "happy", width=200)
        others = split_words(
            url.text("Compared with", "others", "glad, cheerful, joyful, pleased, sad, wooden")
        )[:12]
    synonyms = {name for sense in need_senses(word) for name in sense.synonyms}
    trees = compute("Measuring paths", lexicon.tree_similarities, [(word, other) for other in others])
    columns: dict[str, list] = {
        "word": others,
        "a synonym?": ["yes" if other in synonyms else "no" for other in others],
        "path similarity": [tree and tree[0] for tree in trees],
    }
    st.write(
        "**It has no degrees of likeness.** Two words share a synset or they do not. Path lengths are a "
        "stand-in, but only nouns and verbs have paths (– marks none). A cosine is a matter of degree for "
        "any pair."
    )
    with section():
        vectors = Choice(runs.DEFAULT).vectors()
        columns["learned cosine"] = [
            vectors.similarity(word, other) if word in vectors and other in vectors else None
            for other in others
        ]
    markup.table(columns, "degrees", bars=list(columns)[2:])


def failings() -> None:
    shows = dict(zip(FAILINGS, (_nuance, _new_words, _subjective, _upkeep, _graded), strict=True))
    shows[url.switch("Failing", "failing", FAILINGS, label_visibility="collapsed")]()
