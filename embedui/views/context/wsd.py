"""Word sense disambiguation by the commonest sense, static vectors, the context's mean and an encoder."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from embedcore.context.loading import PRETRAINED_ENCODERS
from embedcore.context.wsd import FOLDS, SENSEVAL, LabelledUses, all_uses
from embedcore.datasets import downloads
from embedcore.evaluation.intervals import wilson
from embedcore.messages import msg, sentences
from embedui.figures import charts
from embedui.figures.colours import CENTRE
from embedui.frame import url
from embedui.frame.escaping import escape, plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.remote_data import require_download
from embedui.queries.uses import (
    EXAMPLES,
    need_held_out_vectors,
    need_labelled,
    need_wsd_correct,
    wsd_by_encoder,
    wsd_by_vectors,
)
from embedui.session.vectors_ref import VectorsRef
from embedui.views.context.captions import about_gain
from embedui.views.context.controls import choose_encoder
from embedui.widgets import markup
from embedui.widgets.encoder_download import require_encoder
from embedui.widgets.pickers import pick_vectors

COMMONEST, STATIC = msg("Most frequent sense"), msg("Static vector")
CONTEXT, ENCODER = msg("Mean of the context"), msg("Encoder")
DATA = {EXAMPLES: msg("WordNet's examples")} | {word: msg("Senseval: {word}", word=word) for word in SENSEVAL}


def _chart(right: dict[str, np.ndarray]) -> go.Figure:
    shares = np.array([own.mean() for own in right.values()])
    low, high = np.array([wilson(own.sum(), len(own)) for own in right.values()]).T
    bars = go.Bar(
        y=list(map(escape, right)),
        x=shares,
        orientation="h",
        marker_color=CENTRE,
        error_x={"array": high - shares, "arrayminus": shares - low},
        text=[f"{share:.0%} ({a:.0%}–{b:.0%})" for share, a, b in zip(shares, low, high, strict=True)],
        textposition="inside",
        insidetextanchor="start",
        hoverinfo="skip",
    )
    layout = {"xaxis_range": [0, 1], "xaxis_tickformat": ".0%", "yaxis_autorange": "reversed"}
    return charts.figure([bars], tr("accuracy, with 95% confidence intervals"), "", 280, **layout)


def _about_data(name: str, data: LabelledUses, ref: VectorsRef) -> str:
    uses = all_uses(data)
    size = {"uses": len(uses), "senses": len({(word, use.sense) for word in data for use in data[word]})}
    if name == EXAMPLES:
        source = msg(
            "The task is word sense disambiguation on {uses} of WordNet's example sentences, which "
            "cover {senses} senses of {words} words.",
            words=len(data),
            **size,
        )
    else:
        source = msg(
            "The task is word sense disambiguation on {uses} uses of “{word}” in {senses} senses, "
            "labelled by {people}, and converted by Ted Pedersen.",
            word=name,
            people=SENSEVAL[name],
            **size,
        )
    how = msg(
        "For each word, a logistic regression predicts the sense from the vector, and is scored by "
        "{folds}-fold cross-validation.",
        folds=FOLDS,
    )
    seen = msg("The static vectors were retrained on the corpus without these test sentences.")
    return sentences(source, how, seen if name == EXAMPLES and ref.source == "glosses" else None)


def show_wsd() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = url.select(tr("Sense-labelled data"), "data", DATA, width=210)
        ref = pick_vectors(width=220, room=380)
        encoder = choose_encoder("")
    if name != EXAMPLES and not downloads.is_present("senseval"):
        entry = downloads.DOWNLOADS["senseval"]
        st.caption(tr("{about}. Licence: {licence}.", about=plain(entry.about), licence=plain(entry.licence)))
        require_download("senseval")
    data, vectors = need_labelled(name), need_held_out_vectors(name, ref)
    if vectors.is_sparse:
        st.info(tr("This comparison needs dense vectors. Choose others, such as skip-gram or PPMI + SVD."))
        return
    if 2 * sum(word in vectors for word in data) < len(data):
        st.warning(
            tr("These sentences are English, and {label} lacks most of their words.", label=plain(ref.label))
        )
    right: dict[str, np.ndarray] = {COMMONEST: need_wsd_correct(name, None)}
    right[STATIC] = wsd_by_vectors(name, vectors, with_context=False)
    right[CONTEXT] = wsd_by_vectors(name, vectors, with_context=True)
    figure, prose = st.columns([11, 9], gap="medium", vertical_alignment="center")
    st.caption(plain(_about_data(name, data, ref)))
    with section():
        require_encoder(encoder, next(iter(data)))
        right[ENCODER] = wsd_by_encoder(name, encoder)
    with figure:
        title = tr("Word sense disambiguation: {data}", data=DATA[name])
        markup.chart(
            _chart(right),
            "senses",
            f"{title} · {PRETRAINED_ENCODERS[encoder].label}" if ENCODER in right else title,
        )
    for first, second in ((STATIC, COMMONEST), (CONTEXT, COMMONEST), (ENCODER, CONTEXT)):
        if first in right:
            prose.markdown(shown(about_gain(first, second, right[first], right[second])))
