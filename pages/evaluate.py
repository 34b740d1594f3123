"""Scores for any vectors: word pairs, analogies, the visitor's own files, and a downstream task."""

from embedcore.messages import msg
from embedcore.workspace.run_spec import corpus_id_of
from embedui.frame.navigation import EXPERIMENT, Page, Parameters
from embedui.session.current import CurrentData, runs_on


def follow(now: CurrentData) -> dict[str, str]:
    """With the run before it, as what a change of settings did is the usual question."""
    others = [run for run in runs_on(corpus_id_of(now.vectors)) if run != now.vectors]
    return {"models": "|".join([now.vectors, *others[:1]])}


PAGE = Page(
    title=msg("Evaluate"),
    question=msg("How good are these word embeddings?"),
    icon="fact_check",
    group=EXPERIMENT,
    follow=follow,
    parameters=Parameters(
        per_vectors="model",
        other="common examples models own_analogies own_pairs questions ratings rule section task",
    ),
)

if __name__ == "__main__":
    import streamlit as st

    from embedcore.errors import InputError
    from embedui import shell
    from embedui.frame import url
    from embedui.frame.language import tr
    from embedui.queries import scores
    from embedui.session import runs
    from embedui.views.evaluate import benchmarks
    from embedui.views.evaluate.extrinsic import show_extrinsic
    from embedui.views.evaluate.own_benchmarks import ask_own_files
    from embedui.widgets.pickers import pick_several_vectors
    from embedui.widgets.scores import note_other_languages, note_unscorable

    with shell.page("evaluate"):
        view = url.tabs(
            {
                "scores": tr("Scores"),
                "pairs": tr("Word pairs"),
                "analogies": tr("Analogies"),
                "task": tr("A downstream task"),
            }
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            choices = pick_several_vectors(tr("Models"), "models", [runs.DEFAULT, "glosses:svd"], 4)
            common = url.toggle(
                tr("Common items only"),
                "common",
                True,
                help=tr(
                    "Score every model on the same word pairs and questions: those whose words all the "
                    "models know."
                ),
            )
            own_pairs, own_analogies = ask_own_files()
        pair_sets, analogy_sets = own_pairs.sets(), own_analogies.sets()
        if not choices:
            raise InputError("Choose at least one model.")
        models = {} if view == "task" else {choice: choice.vectors() for choice in choices}
        note_other_languages(models)
        if not pair_sets and not analogy_sets:
            note_unscorable(models)
        pair_sets |= scores.pair_sets(models.values())
        analogy_sets |= scores.analogy_sets(models.values())
        others = list(models.values()) if common else []
        if view == "task":
            show_extrinsic(choices)
        elif view == "scores":
            benchmarks.show_scores(models, others, pair_sets, analogy_sets)
        elif view == "pairs":
            benchmarks.show_pairs(models, others, pair_sets)
        elif view == "analogies":
            benchmarks.show_analogies(models, others, analogy_sets)
