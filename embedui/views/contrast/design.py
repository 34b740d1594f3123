"""The controls of a contrast's design: strata, the words to test, phrases to join, and the encoder."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from embedcore.context.loading import available_encoders
from embedcore.messages import msg
from embedcore.semantic_change.options import ContrastOptions
from embedcore.text.corpus import Corpus
from embedcore.text.word_lists import split_entries
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.language import tr
from embedui.queries.contrast import find_strata
from embedui.widgets.word_lists import ask_words

DESIGN_PARAMETERS = ["test", "join"]
CONTEXT_WORDS = "contexts"
MAX_COLUMNS, MAX_USES = 4, 500


def add_phrase(phrase: str) -> None:
    url.put(join=", ".join(dict.fromkeys([*split_entries(url.get("join")), phrase])))


def pick_design(corpora: Sequence[Corpus], options: ContrastOptions) -> tuple[ContrastOptions, str | None]:
    """The options with these added, and the encoder's name."""
    offered = await_result(find_strata(*corpora))
    linked = {spec: spec for spec in url.get("strata").split("|") if spec}
    with st.popover(tr("Test design")):
        strata = url.multiselect(
            tr("Control for"),
            "strata",
            linked | offered,
            [],
            MAX_COLUMNS,
            placeholder=msg("No column"),
            help=msg("The sides are compared and permuted only within each stratum of these columns."),
        )
        asked = ask_words(
            tr("Words to test"),
            "test",
            placeholder=msg("All words"),
            help=msg("Choose them before you see the results. Then q is corrected for these words alone."),
        )
        join = url.text(tr("Phrases to join"), "join", placeholder=msg("Pairs of words, between commas"))
        encoders = {name: model.label for name, model in available_encoders().items()}
        name = url.select(
            tr("Describe each use by"),
            "encoder",
            {CONTEXT_WORDS: msg("The words around it")} | encoders,
            help=msg("A pretrained encoder tells senses apart better, but takes some seconds for each word."),
        )
        most = options.max_uses
        if name != CONTEXT_WORDS:
            most = url.number(tr("Most uses to encode on each side"), "max_uses", most, 5, MAX_USES)
    words, phrases = tuple(dict.fromkeys(asked.words)) or None, tuple(split_entries(join))
    options = replace(options, strata=tuple(strata), words=words, max_uses=most, join=phrases)
    return options, None if name == CONTEXT_WORDS else name
