"""What debiasing leaves: the most biased words on two maps, and how well k-means still parts them."""

import streamlit as st

from embedcore.bias.debiasing import about_debiased
from embedcore.bias.remainder import RANK_BY, STAGES, WORDS, map_title
from embedcore.messages import msg, sentences
from embedcore.record.script import analysis_call
from embedcore.training.settings import SEED
from embedui.frame import lazy_containers, url
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown, tr
from embedui.queries import bias
from embedui.session.vectors_ref import VectorsRef
from embedui.views.bias import plots, records
from embedui.views.bias.controls import pick_direction
from embedui.views.bias.remove import debiasing_call, note_debiasing
from embedui.widgets import markup
from embedui.widgets.exports import paper_downloads
from embedui.widgets.record_panel import record_panel

TITLE = msg("Remaining bias")
RANKINGS = {"pair": msg("the most frequent pair"), "direction": msg("the bias direction")}


def show_remains(ref: VectorsRef) -> None:
    before = ref.vectors()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        lists = pick_direction(ref, before)
        with lazy_containers.popover(tr("Settings"), "remains-settings"):
            each = url.number(
                WORDS.label, "each", int(WORDS.default), int(WORDS.low), WORDS.high, help=WORDS.about
            )
            rank_by = url.select(RANK_BY.label, "rank_by", RANKINGS, help=RANK_BY.about)
            seed = url.number(SEED.label, "seed", 0, 0, SEED.high)
    plan = await_result(bias.plan_debiasing(before, *lists[:3]))
    after = await_result(bias.debias(before, *lists[:3]))
    result = await_result(bias.measure_remainder(before, after, lists.pairs, lists.keep, each, seed, rank_by))

    def python() -> str:
        pairs = list(map(list, lists.pairs))
        return debiasing_call(lists) + analysis_call(
            "remaining_bias", ["vectors", "debiased"], pairs=pairs, words=each, seed=seed, rank_by=rank_by
        )

    record = records.declare(ref, TITLE, sentences(about_debiased(after.origin), result.methods), python)
    maps = zip(
        st.columns(2, gap="medium"), ("before", "after"), STAGES, (result.before, result.after), strict=True
    )
    for column, key, stage, found in maps:
        with column:
            st.markdown(f"**{shown(title := map_title(stage, found))}**")
            markup.chart(plots.word_map(result, found), key, title)
    st.write(shown(sentences(result.summary, result.about_neighbours, result.about_baseline)))
    st.caption(
        tr(
            "Both maps show the same words: those that were most biased towards each side. k-means works on "
            "the whole vectors, and not on the maps. The test is that of Gonen and Goldberg (2019)."
        )
    )
    note_debiasing(lists, plan)
    with lazy_containers.expander(tr("The words"), "remaining-words") as is_drawn:
        if is_drawn:
            each = len(result.words) // 2
            names = [tr("originally towards “{word}”", word=end) for end in result.pairs[0]]
            columns = dict(zip(names, (result.words[:each], result.words[each:]), strict=True))
            markup.long_table(columns, "words", tr("The most biased words"), height=300)
    paper_downloads(result, "remains", shown(TITLE), len(result.words))
    record_panel(record)
