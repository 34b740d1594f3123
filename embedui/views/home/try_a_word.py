"""A word and its neighbours, from the first moment of training."""

import streamlit as st

from embedui.figures.tables import strips
from embedui.frame import url
from embedui.frame.language import shown, tr
from embedui.views.home.sentences import about_word
from embedui.widgets import markup
from embedui.widgets.pickers import pick_vectors
from embedui.work.runs import Live


def try_a_word() -> None:
    st.subheader(tr("Try a word"), anchor=False)
    left, right = st.columns([1, 2], vertical_alignment="bottom")
    with right:
        choice = pick_vectors(resets=["word"], room=330)
    with left:
        word = url.text(tr("Word"), "word", choice.examples[0], live=True)

    def while_training(live: Live) -> None:
        if word in live.vectors:
            st.caption(tr("So far, after {epochs:.1f} epochs:", epochs=live.progress.epoch))
            markup.neighbour_table(live.vectors.neighbours(word), "neighbours-so-far", word=word)

    vectors = choice.vectors(while_training)
    choice.spelling(vectors, word)
    nearest = vectors.neighbours(word)
    markup.neighbour_table(nearest, "neighbours", lambda picked: url.put(word=picked), word=word)
    drawn = [word, *(neighbour for neighbour, _ in nearest[:2])]
    markup.show(
        strips({name: vectors.vector(name) for name in drawn}),
        "vectors",
        title=tr("The vectors of “{word}” and its nearest words", word=word),
    )
    st.caption(shown(about_word(vectors, word, nearest)))
