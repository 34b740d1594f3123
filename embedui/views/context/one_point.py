"""Skip-gram's one vector for all of a word's uses, and the mean of each one's context."""

import numpy as np
import streamlit as st

from embedcore.context import static
from embedcore.context.spread import Picture, agreement, cosines_of_pairs
from embedcore.errors import Unsuited
from embedcore.messages import msg, sentences
from embedui.frame import url
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr, tr_n
from embedui.queries.uses import need_groups, need_static
from embedui.session.current import quick_run
from embedui.session.vectors_ref import VectorsRef
from embedui.views.context import scatter
from embedui.views.context.controls import FEWEST_USES, choose_subject
from embedui.views.context.sentences import about_agreement, about_one_point, about_spread
from embedui.widgets import markup

KINDS = {"word": msg("the word's vector"), "context": msg("the mean of its context")}


def show() -> None:
    subject = choose_subject(row := st.container(horizontal=True, vertical_alignment="bottom"))
    with row:
        kind = url.switch(tr("Place each use at"), "by", KINDS, "context")
    found, choice = subject.uses(), VectorsRef(quick_run(subject.corpus))
    vectors = choice.vectors()
    nearest = [word for word, _ in vectors.neighbours(choice.spelling(vectors, subject.word), 6)]
    own, around = (need_static(rows, vectors, found) for rows in (static.word_rows, static.context_means))
    placed = np.flatnonzero(own.any(axis=1) & around.any(axis=1))
    if len(placed) < FEWEST_USES:
        raise Unsuited("Too few of these sentences have words that the run has a vector for.")
    uses, steps, step = (
        [found[i] for i in placed],
        np.stack([own, around])[:, placed],
        list(KINDS).index(kind),
    )
    picture = Picture.of(steps)
    colours = scatter.colouring(
        uses, need_groups(steps[1], uses, subject.groups), subject.word, subject.colours
    )
    left, right = st.columns([11, 9], gap="medium")
    with left:
        title = tr("The uses of “{word}”, each at {place}", word=subject.word, place=KINDS[kind])
        scatter.draw(picture.points(steps), step, uses, colours, title)
    with right:
        markup.show(colours.listing, "groups", title=tr("Typical uses of “{word}”", word=subject.word))
    points = len(np.unique(steps[0], axis=0))
    near = msg("Its nearest words are {words}.", words=list(map(plain, nearest))) if nearest else None
    st.markdown(shown(sentences(about_one_point(subject.word, len(uses), points), near)))
    if kind == "context":
        how = msg(
            "Here each use is the mean of the vectors of up to {n} words on each side.", n=static.WINDOW
        )
        spread = about_spread(cosines_of_pairs(steps[1]).mean(), picture.shares[1])
        st.markdown(shown(sentences(how, spread, about_agreement(agreement(steps[1], uses)))))
    if left_out := len(found) - len(uses):
        st.caption(
            tr_n(
                "{count} use is left out, for want of words that the run knows.",
                "{count} uses are left out, for want of words that the run knows.",
                left_out,
            )
        )
    st.button(tr("See the same uses inside an encoder"), on_click=lambda: url.put(view="layers"))
