"""Two languages in one space, learned from sentences and their translations."""

from embedcore.messages import msg
from embedui.frame.navigation import APPLY, Page, Parameters

PAGE = Page(
    title=msg("Bilingual"),
    question=msg("Can two languages share one embedding space?"),
    icon="translate",
    group=APPLY,
    parameters=Parameters(
        other="asked composition count decay dictionary direction loss mapped margin method missed "
        "sentence source target word"
    ),
)

if __name__ == "__main__":
    import streamlit as st

    from embedcore.tasks.builtin import PAIRS
    from embedui import shell
    from embedui.frame import url
    from embedui.frame.awaiting import await_result
    from embedui.frame.language import tr
    from embedui.queries.tasks import fit_bilingual
    from embedui.views.bilingual import dictionary, shared_space
    from embedui.views.bilingual.training import pick_settings, show_losses
    from embedui.widgets.task_controls import need_pairs, pick_data

    VIEWS = {
        "words": shared_space.show_translations,
        "sentences": shared_space.show_retrieval,
        "map": shared_space.show_joint_map,
    }

    with shell.page("bilingual"):
        view = url.tabs(
            {
                "losses": tr("Two losses"),
                "words": tr("Translate a word"),
                "sentences": tr("Find a sentence"),
                "map": tr("Joint map"),
                "dictionary": tr("With a dictionary"),
            }
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = pick_data(
                PAIRS, "reviews_de", resets=["word", "sentence", "mapped", "asked", "dictionary"]
            )
            settings = pick_settings(one_loss=view != "losses")
        pairs = need_pairs(name)
        if view == "losses":
            show_losses(pairs, settings)
        elif view == "dictionary":
            dictionary.show_dictionary(pairs, settings)
        else:
            VIEWS[view](pairs, await_result(fit_bilingual(pairs, settings)))
