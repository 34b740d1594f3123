"""The WordNet page's views."""

import json
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore import lexicon, storage
from embedcore.analysis import evaluation
from embedcore.errors import InputError
from embedcore.lexicon import Sense
from embedui import markup, runs, shell, url
from embedui.comparing.scores import DICTIONARY_NOTE, score_text
from embedui.figures import charts
from embedui.figures.colours import CENTRE
from embedui.figures.tree import hypernym_tree
from embedui.literal import escape, plain, quoted
from embedui.pickers import Choice, pick_vectors, split_words
from embedui.waiting import compute

FAILINGS = {
    "nuance": "1 Nuance",
    "new": "2 New words",
    "subjective": "3 Subjective",
    "upkeep": "4 Upkeep",
    "graded": "5 No degrees",
}


def _senses(word: str) -> list[Sense]:
    if not word:
        raise InputError("Type a word.")
    if senses := compute("Opening WordNet", lexicon.senses, word):
        return senses
    close = compute("Looking for close spellings", lexicon.close_spellings, word)
    raise InputError(
        f"{word!r} is not in WordNet 3.0, which has English nouns, verbs, adjectives and adverbs up to 2006."
        + f" Close spellings: {', '.join(close)}." * bool(close)
    )


def _sense_table(senses: list[Sense], key: str, **style: object) -> None:
    columns = {
        "sense": [s.name for s in senses],
        "synonyms": [", ".join(s.synonyms) for s in senses],
        "definition": [s.definition for s in senses],
    }
    markup.table(columns, key, **style)  # type: ignore[arg-type]


def browse() -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        word = url.text("Word", "word", "car", resets=["sense"], help="Inflected forms work too: try geese.")
        senses = _senses(word)
        names = [sense.name for sense in senses]
        sense = senses[names.index(url.get_choice("sense", names, names[0]))]
        st.write(
            f"{quoted(word)} has **{len(senses)} sense{'s' * (len(senses) > 1)}**. Each is a *synset*: the words that can mean it. Click one."
        )
        _sense_table(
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


def _nuance() -> None:
    word = url.text("Word", "nuance", "good", width=250)
    senses = [sense for sense in _senses(word) if len(sense.synonyms) > 1]
    if not senses:
        raise InputError(f"WordNet lists no synonyms of {word!r}. Try another word.")
    senses.sort(key=lambda sense: "proficient" not in sense.synonyms)
    other = next(
        name for name in ("proficient", *senses[0].synonyms) if name in senses[0].synonyms and name != word
    )
    st.write(
        f"**Nuance is lost.** WordNet lists {quoted(other)} with {quoted(word)}, with no note of when, or how nearly, one can stand for the other."
    )
    _sense_table(senses, "synonyms", colours={0: CENTRE}, height=350)


def _new_words() -> None:
    words = split_words(
        url.text("Words", "new", "selfie, emoji, smartphone, blockchain, tweet, ninja, wicked, cloud")
    )[:20]
    found = [compute("Opening WordNet", lexicon.senses, word) for word in words]
    st.write(
        f"**New words and senses are missing.** WordNet 3.0 dates from 2006, and lacks {sum(not senses for senses in found)} of these {len(words)} outright. For the rest, look for today's sense."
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
    senses = _senses(word)
    st.write(
        f"**The divisions are subjective.** Its makers split {quoted(word)} into {len(senses)} senses. Would you have drawn the same lines?"
    )
    _sense_table(senses, "divisions", height=350)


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
        f"**It needs people to keep it up.** It has {size['senses']:,} senses of {size['words']:,} words, joined by {size['links']:,} links, each one somebody's decision. That would be **{years:,.0f} working years** of 1,800 hours, for one language."
    )
    with shell.section():
        vectors = Choice(runs.DEFAULT).vectors()
        st.write(
            f"Training vectors for {len(vectors):,} words took **{vectors.origin.seconds:.1f} seconds** here, and needs nothing but text."
        )


def _graded() -> None:
    with st.container(horizontal=True):
        word = url.text("Word", "graded", "happy", width=200)
        others = split_words(
            url.text("Compared with", "others", "glad, cheerful, joyful, pleased, sad, wooden")
        )[:12]
    synonyms = {name for sense in _senses(word) for name in sense.synonyms}
    trees = compute("Measuring paths", lexicon.tree_similarities, [(word, other) for other in others])
    columns: dict[str, list] = {
        "word": others,
        "a synonym?": ["yes" if other in synonyms else "no" for other in others],
        "path similarity": [tree and tree[0] for tree in trees],
    }
    st.write(
        "**It has no degrees of likeness.** Two words share a synset or they do not. Path lengths are a stand-in, but only nouns and verbs have paths (– marks none). A cosine is a matter of degree for any pair."
    )
    with shell.section():
        vectors = Choice(runs.DEFAULT).vectors()
        columns["learned cosine"] = [
            vectors.similarity(word, other) if word in vectors and other in vectors else None
            for other in others
        ]
    markup.table(columns, "degrees", bars=list(columns)[2:])


def failings() -> None:
    shows = dict(zip(FAILINGS, (_nuance, _new_words, _subjective, _upkeep, _graded), strict=True))
    shows[url.switch("Failing", "failing", FAILINGS, label_visibility="collapsed")]()


def _tree_similarities(name: str) -> list[tuple[float, float] | None]:
    """Kept on disk: they take seconds, and never change."""
    entry, pairs = f"wordnet-{name}.json", [(a, b) for a, b, _ in evaluation.builtin_pairs(name)]
    stored = storage.recall(entry, lambda path: dict(zip(pairs, json.loads(path.read_bytes()), strict=True)))
    if stored:
        return [stored[pair] for pair in pairs]
    similarities = lexicon.tree_similarities(pairs)

    def save(path: Path) -> None:
        with storage.replacing(path) as temporary:
            temporary.write_text(json.dumps(similarities))

    storage.remember(entry, save)
    return similarities


def against_people() -> None:
    with st.container(horizontal=True):
        name = url.select("Human ratings", "ratings", evaluation.SIMILARITY_SETS, width=200)
        choice = pick_vectors(width=300)
    everything, vectors = evaluation.builtin_pairs(name), choice.vectors()
    trees = compute("Measuring paths in WordNet", _tree_similarities, name, lane="long")
    both = [
        (pair, tree)
        for pair, tree in zip(everything, trees, strict=True)
        if tree and pair[0] in vectors and pair[1] in vectors
    ]
    if len(both) < evaluation.MIN_PAIRS:
        raise InputError(
            f"WordNet's trees and these vectors have only {len(both)} of the {len(everything)} rated pairs in common."
        )
    pairs = [pair for pair, _ in both]
    ratings, names = np.array([pair[2] for pair in pairs]), [f"{a} – {b}" for a, b, _ in pairs]
    measures = {
        "path": np.array([tree[0] for _, tree in both]),
        "Wu-Palmer": np.array([tree[1] for _, tree in both]),
        "learned cosine": evaluation.pair_cosines(vectors, pairs),
    }
    for column, (measure, values) in zip(st.columns(3), measures.items(), strict=True):
        with column:
            score = compute("Scoring", _score, values.tolist(), ratings.tolist())
            st.write(
                f"**{measure}**: ρ = {score_text(score)}" + f": {score['reason']}" * bool(score["reason"])
            )
            cloud = go.Scatter(
                x=ratings,
                y=values,
                text=[escape(pair) for pair in names],
                mode="markers",
                marker={"color": CENTRE, "opacity": 0.4},
            )
            markup.chart(
                charts.figure([cloud], "human rating", measure, 220, margin_t=5), f"against-{measure}"
            )
    markup.table(
        {"pair": names, "human rating": ratings.tolist()}
        | {measure: values.tolist() for measure, values in measures.items()},
        "pairs",
        digits=2,
        height=180,
    )
    st.caption(
        f"On the {len(pairs):,} of {len(everything):,} pairs that all three cover. Path is 1 / (1 + steps) between the closest "
        f"senses; Wu-Palmer also rewards a deep common ancestor. {DICTIONARY_NOTE * choice.id.startswith('glosses')}"
    )


def _score(values: list[float], ratings: list[float]) -> evaluation.Score:
    return evaluation.score_ratings(np.array(values), np.array(ratings), len(ratings))
