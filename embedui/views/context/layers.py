"""The same uses, from an encoder's input table to its top layer."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from embedcore.context.offered import OFFERED
from embedcore.context.spread import Groups, agreement, cosines_of_pairs
from embedcore.context.uses import Use, use_in
from embedcore.messages import msg, sentences
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import fragment, section
from embedui.queries.encoders import LayerStates, need_layer_states
from embedui.queries.uses import need_groups
from embedui.views.context import scatter
from embedui.views.context.controls import (
    Subject,
    choose_encoder,
    choose_subject,
    require_encoder,
    step_names,
)
from embedui.views.context.sentences import about_agreement, about_spread
from embedui.widgets import markup


def note_flaws(reading: LayerStates, name: str) -> None:
    label = plain(OFFERED[name].label)
    if reading.is_unknown:
        st.warning(tr("{name} cannot spell this word, and reads it as unknown text.", name=label))
    if reading.is_shortened:
        st.caption(tr("The sentence is too long for {name}, so it was cut around the word.", name=label))


def _typed(name: str, word: str, groups: Groups) -> tuple[Use, np.ndarray] | None:
    """A sentence of the visitor's own, with its vector at each step."""
    with section():
        if text := url.text(tr("Your own sentence with “{word}”", word=plain(word)), "sentence"):
            reading = need_layer_states(name, [use := use_in(text, word).closed()])
            note_flaws(reading, name)
            number = groups.nearest(reading.steps[-1, 0]) + 1
            st.markdown(tr("★ At the top layer it lies nearest to **group {number}**.", number=number))
            return use, reading.steps
    return None


def _at_a_layer(
    name: str,
    word: str,
    uses: Sequence[Use],
    reading: LayerStates,
    colours: scatter.Colouring,
    typed: tuple[Use, np.ndarray] | None,
) -> None:
    names = step_names(name)
    layer = url.select_slider(tr("Layer"), "layer", names, max(names), label_visibility="collapsed")
    steps = np.concatenate([reading.steps, typed[1]], axis=1) if typed else reading.steps
    title = tr(
        "The uses of “{word}” in {name}: {layer}", word=word, name=OFFERED[name].label, layer=names[layer]
    )
    scatter.draw(reading.picture.points(steps), layer + 1, uses, colours, title, typed[0] if typed else None)
    rows = reading.steps[layer + 1]
    how = {
        -1: msg("The input table knows nothing of the sentence."),
        0: msg("The word's place in its sentence has been added, but none of the other words."),
    }.get(layer)
    spread = about_spread(cosines_of_pairs(rows).mean(), reading.picture.shares[layer + 1])
    st.markdown(shown(sentences(how, spread, about_agreement(agreement(rows, uses)))))


def show() -> None:
    subject: Subject = choose_subject(row := st.container(horizontal=True, vertical_alignment="bottom"))
    with row:
        name = choose_encoder(subject.word)
    uses = subject.uses()
    require_encoder(name, subject.word)
    reading = need_layer_states(name, uses)
    note_flaws(reading, name)
    groups = need_groups(reading.steps[-1], uses, subject.groups)
    colours = scatter.colouring(uses, groups, subject.word, subject.colours)
    left, right = st.columns([11, 9], gap="medium")
    with right:
        markup.show(colours.listing, "groups", title=tr("Typical uses of “{word}”", word=subject.word))
        if subject.colours == "groups":
            st.caption(tr("The groups are those of the top layer."))
        typed = _typed(name, subject.word, groups)
    with left:
        fragment(partial(_at_a_layer, name, subject.word, uses, reading, colours, typed))
