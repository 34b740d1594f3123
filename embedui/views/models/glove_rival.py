"""GloVe's scores beside skip-gram's, on the same text."""

import streamlit as st

from embedcore.errors import Unsuited
from embedcore.evaluation import intrinsic
from embedcore.messages import msg
from embedcore.methods.registry import METHODS
from embedui.frame.language import shown, tr
from embedui.queries.scores import need_pair_score, need_rho_difference, pair_sets
from embedui.session.current import quick_run
from embedui.session.runs import Recipe
from embedui.session.vectors_ref import VectorsRef
from embedui.views.models.glove_sentences import about_rivalry
from embedui.widgets import markup
from embedui.widgets.scores import explain, score_text


def beside_skipgram(run: VectorsRef) -> None:
    st.markdown(tr("**Does a good fit make good vectors?**"))
    choices = [run, VectorsRef(quick_run(run.source))]
    pairs = {name: rated for name, rated in pair_sets([run.vectors()]).items() if _covers(run, rated)}
    if not pairs:
        raise Unsuited(
            "This corpus has too few of the benchmarks' word pairs to score GloVe beside skip-gram."
        )
    models = [choice.vectors() for choice in choices]
    scores = {
        choice: [need_pair_score(model, rated, models) for rated in pairs.values()]
        for choice, model in zip(choices, models, strict=True)
    }
    gaps = {name: need_rho_difference(models[0], models[1], rated) for name, rated in pairs.items()}
    columns = {
        tr("Spearman's ρ (95% interval)"): [METHODS["glove"].label, METHODS["skipgram"].label, tr("gap")]
    }
    for place, (name, gap) in enumerate(gaps.items()):
        written = msg("{value:+.3f} ({low:+.3f} to {high:+.3f})", **gap._asdict())
        columns[name] = [*(score_text(scores[choice][place]) for choice in choices), written]
    markup.table(columns, "glove-scores", title=tr("GloVe beside skip-gram"))
    st.write(shown(about_rivalry(gaps, Recipe.parse(run.id).text().token_count)))
    st.caption(tr("Each has its default settings. The intervals leave out what another seed would change."))
    explain(scores)


def _covers(run: VectorsRef, rated: list[intrinsic.Pair]) -> bool:
    return len(intrinsic.covered_pairs(rated, [run.vectors()])) >= intrinsic.MIN_PAIRS
