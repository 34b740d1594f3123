"""Vectors trained by a task: the bag-of-vectors classifier, transfer, and multi-task learning."""

from embedcore.messages import msg
from embedcore.tasks.builtin import CHINESE_TASKS
from embedui.frame.navigation import APPLY, Page, Parameters
from embedui.session.current import CurrentData
from embedui.session.page_defaults import follow_vectors


def follow(now: CurrentData) -> dict[str, str]:
    return follow_vectors(now) | ({"data": CHINESE_TASKS[now.corpus]} if now.corpus in CHINESE_TASKS else {})


PAGE = Page(
    title=msg("Tasks"),
    question=msg("What do word embeddings learn when a task trains them?"),
    icon="label",
    group=APPLY,
    follow=follow,
    parameters=Parameters(
        other="combine freeze hidden_bias listed model pair pairs partner predicted seeds sentence start "
        "true units"
    ),
)

if __name__ == "__main__":
    import streamlit as st

    from embedcore.tasks.builtin import TASKS
    from embedui import shell
    from embedui.frame import url
    from embedui.frame.language import tr
    from embedui.views.tasks.antonyms import show_antonyms
    from embedui.views.tasks.classifier import pick_setup, show_results
    from embedui.views.tasks.multitask import need_tasks, show_multitask
    from embedui.views.tasks.prediction import show_prediction
    from embedui.views.tasks.transfer import show_transfer
    from embedui.widgets.classifier.results import CELL
    from embedui.widgets.pickers import pick_vectors
    from embedui.widgets.task_controls import need_task, pick_data, unseen_toggle

    VIEWS = {
        "classifier": msg("Classifier"),
        "sentence": msg("Type a sentence"),
        "antonyms": msg("Antonyms"),
        "transfer": msg("Transfer"),
        "multitask": msg("Multi-task"),
    }

    with shell.page("tasks"):
        view = url.tabs(VIEWS)
        controls = st.container(horizontal=True, vertical_alignment="bottom")
        with controls:
            # Transfer and multi-task learning show best on real text with a large vocabulary.
            usual = "topic" if view in ("transfer", "multitask") else "reviews"
            name = pick_data(TASKS, usual, resets=["split", *CELL])
        if view == "transfer":
            with controls:
                choice = pick_vectors(tr("Pretrained vectors"), width=270)
                seeds = url.number(tr("Seeds"), "seeds", 3, 2, 10, width=130)
                unseen = unseen_toggle(name)
            show_transfer(need_task(name), choice, unseen, seeds)
        elif view == "multitask":
            show_multitask(*need_tasks(name, controls))
        else:
            with controls:
                setup = pick_setup(name)
                if view == "antonyms":
                    choice = pick_vectors(tr("Compare with"), width=200)
            task = need_task(name)
            classifier = setup.need(task)
            if view == "classifier":
                show_results(task, classifier)
            elif view == "sentence":
                show_prediction(task, classifier)
            else:
                show_antonyms(TASKS[name].label if name in TASKS else task.name, classifier, choice)
