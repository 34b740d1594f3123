"""Count-based against predictive models: dot products against PMI, and an equal tuning search."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.errors import Unsuited
from embedcore.experiments import count_or_predict
from embedcore.experiments.count_or_predict import SearchComparison
from embedcore.messages import msg
from embedcore.methods.estimate import estimate_seconds
from embedcore.methods.registry import METHODS
from embedcore.text.corpus import Corpus
from embedcore.workspace.run_spec import RunSpec
from embedui.figures.colours import GRADIENT
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import tex
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.comparison import fit_pmi, search_settings
from embedui.queries.model_studies import need_fit
from embedui.session import runs
from embedui.session.vectors_ref import VectorsRef
from embedui.views.compare import captions
from embedui.widgets import glove_fit, markup

LEARNERS = ("skipgram", "glove")


def _pmi(ref: VectorsRef, corpus: Corpus) -> None:
    st.header(tr("Skip-gram implicitly learns shifted PMI"), anchor=False)
    st.latex(rf"u_o^\top v_c \;\approx\; \ln\frac{{P(o \mid c)}}{{P_{{{tex(tr('noise'))}}}(o)}} - \ln k")
    st.caption(
        tr(
            "The left side is the dot product of the vectors of a context word o and a centre word c."
            " The right side is their pointwise mutual information (PMI), shifted by ln k for k "
            "negative samples, which are drawn from the noise distribution."
        )
    )
    vectors = ref.vectors()
    fit = await_result(fit_pmi(corpus, vectors))
    axes = tr("shifted PMI, from counts"), tr("dot product uᵀv, from training")
    figure = glove_fit.identity_scatter(fit.pairs, fit.shifted_pmi, fit.dots, *axes)
    markup.chart(figure, "pmi", title=tr("Learned dot products against shifted PMI"))
    st.write(shown(captions.about_pmi(fit, ref.label)))
    if len(fit.pairs) < fit.measured:
        st.caption(tr("The chart shows a random sample of {drawn:,} of these pairs.", drawn=len(fit.pairs)))


def _glove(ref: VectorsRef, against_pmi: bool) -> None:
    st.header(tr("GloVe learns from the counts themselves"), anchor=False)
    st.latex(r"w_i^\top \tilde w_j + b_i + \tilde b_j \;\approx\; \log X_{ij}")
    st.caption(
        tr(
            "X counts how often words i and j co-occur. w and w̃ are their word and context vectors, "
            "and b and b̃ their biases. PMI is pointwise mutual information."
        )
    )
    fit = need_fit(ref)
    if against_pmi:
        axes = tr("PMI, from counts"), tr("dot product wᵀw̃, from training")
        figure = glove_fit.identity_scatter(fit.pairs, fit.pmi.counted, fit.pmi.learned, *axes)
        markup.chart(figure, "glove-pmi", title=tr("GloVe's dot products against PMI"))
    else:
        glove_fit.show_log_counts(fit)
    st.write(shown(captions.about_glove_pmi(fit, ref.label)))
    glove_fit.note_cells(fit)


def _tuning_search(corpus: Corpus, with_glove: bool) -> None:
    heading = (
        tr("Tune all three methods, and compare them")
        if with_glove
        else tr("Tune both methods, and compare them")
    )
    st.header(heading, anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = url.number(tr("Trials for each method"), "trials", 4, 2, 8, resets=["search"], width=170)
        plans = count_or_predict.search_plans(corpus, count, with_glove)
        seconds = sum(map(estimate_seconds, plans))
        st.button(
            tr("Run the search (about {time})", time=runs.duration(seconds)),
            type="primary",
            on_click=lambda: url.put(search=1),
        )
    if not url.get("search"):
        st.write(
            tr(
                "Early studies compared a tuned word2vec with untuned count-based vectors. Here each "
                "method starts from its textbook settings and gets the same number of trials. Its best "
                "settings are chosen on half of the rated word pairs, and scored on the other half "
                "(after Levy, Goldberg and Dagan, 2015)."
            )
        )
        count_or_predict.pair_halves(plans[0])  # refuses too few rated pairs before the click
        return
    runs.require_within_limits(*plans)

    _search_results(await_result(search_settings(plans), lasting=True))


def _search_results(contest: SearchComparison) -> None:
    trials = contest.trials
    columns = {
        tr("method"): [METHODS[trial.method].label for trial in trials],
        tr("settings"): [
            msg("{words}", words=[runs.setting_label(*item) for item in trial.settings.items()])
            for trial in trials
        ],
        tr("ρ on the tuning pairs"): [trial.tuning for trial in trials],
        tr("ρ on the held-out pairs"): [trial.held_out for trial in trials],
        tr("seconds"): [round(trial.seconds) for trial in trials],
    }
    st.write(shown(captions.about_tuned_models(contest)))
    if contest.glove_gaps:
        st.write(shown(captions.about_tuned_glove(*contest.glove_gaps)))
    markup.table(
        columns,
        "trials",
        colours={trials.index(trial): GRADIENT for trial in contest.best},
        title=tr("Counting and predicting, each tuned"),
        runs=[],
    )
    st.caption(
        tr(
            "ρ is Spearman's rank correlation with human ratings, averaged over halves of WordSim-353 "
            "and SimLex-999. The 95% intervals come from resampling those pairs, and do not include the"
            " variation between random seeds."
        )
    )


def show_count_vs_predict(refs: list[VectorsRef], controls: DeltaGenerator) -> None:
    """If only one of skip-gram and GloVe is chosen, the other is trained on the same corpus."""
    specs = {ref: spec for ref in refs if (spec := ref.spec) and spec.method in LEARNERS}
    if not specs:
        raise Unsuited(
            "Under Representations, add a skip-gram or GloVe run that was trained here. This view needs"
            " the run's corpus."
        )
    first = next(iter(specs.values()))
    with controls:
        labels = {name: METHODS[name].label for name in LEARNERS}
        method = url.switch(tr("Model"), "learner", labels, first.method, resets=["search"])
        against_pmi = method == "glove" and url.toggle(tr("Dot products against PMI"), "pmi")
    own = [ref for ref, spec in specs.items() if spec.method == method]
    own.sort(key=lambda ref: bool({"loss", "positional"} & set(specs[ref].settings)))  # plain first
    ref = own[0] if own else VectorsRef(str(RunSpec(first.corpus, method, tokens=first.tokens)))
    corpus = runs.training_corpus(RunSpec.parse(ref.id))
    left, right = st.columns(2, gap="medium")
    with right, section():
        _tuning_search(corpus, with_glove=method == "glove")
    with left, section():
        if method == "glove":
            _glove(ref, against_pmi)
        else:
            _pmi(ref, corpus)
