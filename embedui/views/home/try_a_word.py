"""A word and its neighbours, from the first moment of training."""

import streamlit as st

from embedui.figures.tables import strips
from embedui.frame import url
from embedui.frame.literal import quoted
from embedui.widgets import markup
from embedui.widgets.pickers import pick_vectors
from embedui.work.runs import Live


def try_a_word() -> None:
    st.subheader("Try a word", anchor=False)
    left, right = st.columns(2)
    with right:
        choice = pick_vectors(resets=["word"])
    with left:
        word = url.text("Word", "word", choice.examples[0], live=True)

    def while_training(live: Live) -> None:
        if word in live.vectors:
            st.caption(f"So far, after {live.progress.epoch:.1f} epochs:")
            markup.neighbour_table(live.vectors.neighbours(word), "neighbours-so-far")

    vectors = choice.vectors(while_training)
    choice.row(vectors, word)
    nearest = vectors.neighbours(word)
    markup.neighbour_table(nearest, "neighbours", lambda picked: url.put(word=picked))
    shown = [word, *(neighbour for neighbour, _ in nearest[:2])]
    markup.show(strips({name: vectors.vector(name) for name in shown}), "vectors")
    st.caption(
        f"{quoted(word)} is {vectors.dim:,} numbers, drawn as stripes: red above zero, blue below. "
        "Nobody "
        f"chose its neighbours: of {len(vectors):,} words, theirs are the most alike. Click one to go on."
    )
