"""Two to four representations side by side, starting from one-hot, count and neural on one corpus."""

from embedcore.messages import msg
from embedcore.workspace.run_spec import is_run_id
from embedui.frame.navigation import EXPERIMENT, Page, Parameters
from embedui.session import runs
from embedui.session.current import DEFAULT_CORPUS, QUICK_TOKENS, CurrentData, quick_run, runs_on, token_count
from embedui.session.session_workspace import get_session


def follow(now: CurrentData) -> dict[str, str]:
    if now.chosen and not is_run_id(now.chosen):
        others = [name for name in reversed(list(get_session().vectors)) if name != now.chosen]
        made = (runs_on(now.corpus) or [quick_run(now.corpus)]) if now.corpus else []
        return {"corpus": now.corpus, "models": f"{now.chosen}|{[*made, *others, runs.DEFAULT][0]}"}
    if not now.chosen and token_count(now.corpus) <= QUICK_TOKENS:
        return {"corpus": now.corpus, "models": ""}
    defaults = [quick_run(now.corpus or DEFAULT_CORPUS, method) for method in ("onehot", "count", "skipgram")]
    models = defaults if now.vectors in defaults else [*defaults[:2], now.vectors]
    return {"corpus": now.corpus, "models": "|".join(models)}


PAGE = Page(
    title=msg("Compare"),
    question=msg("How do one-hot, count-based and neural word vectors differ?"),
    icon="view_column",
    group=EXPERIMENT,
    is_lesson=True,
    follow=follow,
    parameters=Parameters(
        words="word other",
        per_vectors="search pair shared",
        other="count group learner method models pmi trials",
    ),
)

if __name__ == "__main__":
    import streamlit as st

    from embedcore.errors import InputError
    from embedui import shell
    from embedui.frame import url
    from embedui.frame.language import tr
    from embedui.views.compare import agreement, columns, count_vs_predict
    from embedui.widgets.pickers import pick_corpus, pick_several_vectors, ready_made

    VIEWS = {
        "columns": (msg("Side by side"), columns.show_side_by_side),
        "neighbours": (msg("Shared neighbours"), agreement.show_neighbour_overlap),
        "maps": (msg("Maps"), agreement.show_aligned_maps),
        "scorecard": (msg("Costs and scores"), columns.show_scorecard),
        "one_idea": (msg("Counting against predicting"), count_vs_predict.show_count_vs_predict),
    }

    with shell.page("compare"):
        view = url.tabs({name: label for name, (label, _) in VIEWS.items()})
        controls = st.container(horizontal=True, vertical_alignment="bottom")
        with controls:
            corpus = pick_corpus(resets=["models", "word", "other", "search"], width=150)
            usual = [f"{corpus}:{method}" for method in ("onehot", "count", "skipgram")]
            with st.popover(tr("Representations")):
                choices = pick_several_vectors(
                    tr("Choose two to four"), "models", usual, 4, also=ready_made(corpus), width=480
                )
        if len(choices) < 2:
            raise InputError("Choose at least two under Representations.")
        VIEWS[view][1](choices, controls)
