"""From a word's company to a matrix of counts, its weightings, and its SVD."""

from embedcore.messages import msg
from embedui.frame.navigation import LEARN, Page, Parameters
from embedui.session.current import CurrentData, token_count

MAX_COUNTED_TOKENS, COUNTED_SENTENCES = 20_000_000, 200_000


def follow(now: CurrentData) -> dict[str, str]:
    is_large = token_count(now.corpus) > MAX_COUNTED_TOKENS
    return {"corpus": now.corpus} | ({"first": str(COUNTED_SENTENCES)} if is_large else {})


PAGE = Page(
    title=msg("Counts"),
    question=msg("What do the words around a word say about it?"),
    icon="grid_on",
    group=LEARN,
    is_lesson=True,
    follow=follow,
    parameters=Parameters(
        words="words",
        per_corpus="basis_words cell sentence windows min_count first",
        other="basis exponent hide markers rank shift smoothing stage unit weighting window",
    ),
)

if __name__ == "__main__":
    import streamlit as st

    from embedcore.counts.count_table import default_words
    from embedui import shell
    from embedui.frame import url
    from embedui.frame.awaiting import await_result
    from embedui.frame.language import tr
    from embedui.frame.lesson_examples import example
    from embedui.queries.counts import count_table
    from embedui.session import runs
    from embedui.session.vectors_ref import corpus_examples
    from embedui.views.counts import controls, cooccurrence, weighting
    from embedui.widgets.pickers import pick_corpus

    VIEWS = {
        "company": msg("A word's contexts"),
        "fill": msg("Fill the matrix"),
        "weigh": msg("Weight and compress it"),
        "assignment": msg("CS224n's first assignment"),
    }
    # A link opens each view on the corpus that shows it best. A change of tab keeps the corpus on screen.
    BEST_CORPUS = {"company": "glosses", "fill": "animals", "weigh": "glosses", "assignment": "animals"}

    with shell.page("counts"):
        usual = example(BEST_CORPUS[url.get_choice("view", VIEWS, "company")])
        view = url.tabs(VIEWS, keeps={"corpus": url.get("corpus", usual)})
        with (toolbar := st.container(horizontal=True, vertical_alignment="bottom")):
            name = pick_corpus(
                usual, resets=["words", "basis_words", *controls.POSITION_PARAMETERS], width=160
            )
            counting = controls.counting_controls(markers=view == "assignment")
        corpus = runs.need_corpus(name)
        table = await_result(count_table(corpus, counting))
        opening = default_words(table.raw, corpus_examples(name))
        with toolbar:
            words = cooccurrence.ask_word(opening[0]) if view == "company" else controls.ask_words(opening)
        if 0 < counting.first < corpus.sentence_count and view != "assignment":
            st.caption(
                tr(
                    "Only the first {first:,} of {total:,} sentences are counted.",
                    first=counting.first,
                    total=corpus.sentence_count,
                )
            )
        if view == "company":
            cooccurrence.show_contexts(table, words)
        elif view == "fill":
            cooccurrence.show_sliding_window(table, words)
        elif view == "weigh":
            weighting.show_weighting(table, words)
        else:
            weighting.show_assignment(corpus, table, words)
