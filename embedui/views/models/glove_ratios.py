"""Why GloVe fits log counts: ratios of probabilities tell two words apart."""

import math
from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.experiments.ratios import Ratios
from embedcore.text.vocabulary import find_word
from embedui.figures.colours import CENTRE, OUTSIDE
from embedui.figures.numbers import amount
from embedui.frame import url
from embedui.frame.language import shown, tr
from embedui.queries.model_studies import RATIO_WINDOW, need_ratios
from embedui.session import runs
from embedui.session.vectors_ref import corpus_examples
from embedui.views.models import glove_sentences as say
from embedui.views.models.controls import corpus_control
from embedui.widgets import markup
from embedui.widgets.pickers import not_in_vocabulary, typed_words

PAPERS_PAIR, PAPERS_PROBES = ["ice", "steam"], "solid, gas, water, fashion"  # not translated
CHINESE_PAIR, CHINESE_PROBES = ["冰", "蒸汽"], "固体, 气体, 水, 时尚"
MOST_PROBES = 12


def _table(ratios: Ratios, listed: dict[int, str], first: str, second: str) -> None:
    def written(ratio: float) -> str:
        return "–" if math.isnan(ratio) else "∞" if math.isinf(ratio) else amount(ratio)

    names = {"first": first, "second": second}
    columns = {
        tr("word k"): list(listed.values()),
        tr("near {first}", **names): [ratios.counts[0, k] for k in listed],
        tr("near {second}", **names): [ratios.counts[1, k] for k in listed],
        tr("P(k | {first})", **names): [amount(ratios.probabilities(k)[0], 2) for k in listed],
        tr("P(k | {second})", **names): [amount(ratios.probabilities(k)[1], 2) for k in listed],
        tr("ratio"): [written(ratios.ratio(k)) for k in listed],
        tr("reading"): [say.reading(ratios, k, first, second) for k in listed],
    }
    hints = [
        tr(
            "({a:,} / {of_a:,}) ÷ ({b:,} / {of_b:,}) = {ratio}. Its 95% interval is {low} to {high}.",
            **dict(zip(("a", "b", "of_a", "of_b"), [*ratios.counts[:, k], *ratios.totals], strict=True)),
            **dict(zip(("low", "high"), map(written, ratios.interval(k)), strict=True)),
            ratio=written(ratios.ratio(k)),
        )
        for k in listed
    ]
    leans = [ratios.lean(k) for k in listed]
    markup.table(
        columns,
        "ratios",
        title=tr("Probability ratios of “{first}” and “{second}”", **names),
        colours={row: CENTRE if lean > 0 else OUTSIDE for row, lean in enumerate(leans) if lean},
        hints=hints,
        written=list(columns)[1:6],
    )


def ratios_view(controls: DeltaGenerator) -> None:
    with controls:
        name = corpus_control("glosses")
        usual = {"glosses": PAPERS_PAIR, "everyday_zh": CHINESE_PAIR}.get(name) or corpus_examples(name)
        first = url.text(tr("First word"), "first", usual[0], width=130)
        second = url.text(tr("Second word"), "second", usual[1], width=130)
        pair = sorted([first.lower(), second.lower()])
        is_papers = pair in (PAPERS_PAIR, CHINESE_PAIR)
        usual_probes = CHINESE_PROBES if pair == CHINESE_PAIR else PAPERS_PROBES * is_papers
        typed = url.text(tr("Other words k"), "probes", usual_probes, width=230)
    corpus = runs.need_corpus(name)
    study, vocabulary = need_ratios(corpus, first, second), corpus.vocabulary
    probes = {word: find_word(vocabulary.index, word) for word in typed_words(typed, MOST_PROBES)}
    asked = [k for k in probes.values() if k is not None]
    listed = {k: vocabulary.words[k] for k in [*asked, *study.telling]}
    ratios = replace(study.ratios, typed=frozenset(asked))
    left, right = st.columns([7, 4], gap="medium")
    with left:
        _table(ratios, listed, first, second)
        if absent := [word for word, k in probes.items() if k is None]:
            st.caption(not_in_vocabulary(absent))
    with right:
        st.write(shown(say.about_ratios(ratios, listed, first, second)))
        st.write(tr("GloVe wants a difference of two vectors to give the log of such a ratio:"))
        st.latex(r"(w_i - w_j)^\top \tilde w_k = \log \frac{P(k \mid i)}{P(k \mid j)}")
        st.write(tr("That holds if each dot product is a log count, less a bias for each of its two words."))
        st.caption(
            tr(
                "Plain counts, within {window} words. Rows that you did not type were picked from "
                "{searched:,} words as the most lopsided and the most shared, and their intervals allow "
                "for that.",
                window=RATIO_WINDOW,
                searched=study.searched,
            )
        )
        if is_papers:
            st.caption(
                tr(
                    "On six billion tokens, Pennington, Socher and Manning (2014) found these ratios of ice "
                    "over steam: solid 8.9, gas 0.085, water 1.36 and fashion 0.96."
                )
            )
