"""Hard debiasing: its stages in real numbers, and the vectors that it gives."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.bias.debiasing import Debiasing, about_debiased, mean_projection, written_pairs
from embedcore.bias.word_sets import some
from embedcore.messages import msg, sentences
from embedcore.record.script import analysis_call
from embedcore.vectors.queries import require_structure
from embedcore.vectors.vectors import Vectors, has_direction, unit_vectors
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain, quoted
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries import bias, scores
from embedui.session.records import Record
from embedui.session.vectors_ref import VectorsRef
from embedui.stepper import deck
from embedui.views.bias import captions, records, stages
from embedui.views.bias.controls import DebiasingLists, pick_direction
from embedui.widgets import markup
from embedui.widgets.exports import offer_vectors
from embedui.widgets.record_panel import record_panel
from embedui.widgets.scores import score_text

TITLE = msg("Hard debiasing")
MAX_NEUTRAL = 2000


def debiasing_call(lists: DebiasingLists) -> str:
    pairs, equalise = (list(map(list, own)) for own in (lists.pairs, lists.equalise))
    return analysis_call("debias", ["vectors"], "debiased", pairs=pairs, keep=lists.keep, equalise=equalise)


def note_debiasing(lists: DebiasingLists, plan: Debiasing) -> None:
    if notes := sentences(lists.credit, *plan.notes):
        st.caption(plain(notes))


def _neutral_words(vectors: Vectors, lists: DebiasingLists) -> list[str]:
    known = (word for word in lists.neutral if word in vectors and has_direction(vectors, word))
    return list(dict.fromkeys(map(vectors.spelling, known)))


def _example_word(ref: VectorsRef, vectors: Vectors, lists: DebiasingLists, plan: Debiasing) -> str:
    """The neutral word that lies furthest along the direction, so that the stages have something to show."""
    spared = set(plan.specific)
    for words in (_neutral_words(vectors, lists)[:MAX_NEUTRAL], ref.examples, vectors.words[:200]):
        if words := [w for w in words if w in vectors and w not in spared and has_direction(vectors, w)]:
            return words[int(np.abs(unit_vectors(vectors, words) @ plan.direction.g).argmax())]
    return plan.direction.ends[0]


def _steps(
    ref: VectorsRef, vectors: Vectors, lists: DebiasingLists, plan: Debiasing, row: DeltaGenerator
) -> Callable[[], Record]:
    pairs = plan.equalised or plan.direction.pairs[:1]
    by_name = dict(zip(written_pairs(pairs), pairs, strict=True))
    with row:
        typed = url.text(tr("Word"), "word", _example_word(ref, vectors, lists, plan), width=140)
        pair = by_name[
            url.select(
                tr("Pair"),
                "pair",
                list(by_name),
                next((n for n in ("king:queen", "王后:国王") if n in by_name), None),
                width=150,
            )
        ]  # not translated
    word = ref.spelling(vectors, typed)
    require_structure(vectors, [word])
    example = stages.Example(vectors, plan.direction, word, word in plan.specific, pair, bool(plan.equalised))
    record = records.declare(ref, TITLE, plan.methods(len(vectors)), partial(debiasing_call, lists))
    deck.step_through(row, stages.NAMES, stages.debiasing_stages(example), stages.SYMBOLS, None)
    return record


def _scores(before: Vectors, after: Vectors) -> None:
    rows, changes = [], []
    for name, pairs in scores.pair_sets([before]).items():
        was, now = (
            await_result(scores.score_word_pairs(own, pairs, [before, after])) for own in (before, after)
        )
        if was["score"] is not None and now["score"] is not None:
            changes.append(change := await_result(scores.compare_rho(after, before, pairs)))
            gap = msg("{value:+.3f} ({low:+.3f} to {high:+.3f})", **change._asdict())
            rows.append((name, score_text(was), score_text(now), gap))
    if rows:
        headings = [tr("benchmark"), tr("before"), tr("after"), tr("change")]
        columns = dict(zip(headings, zip(*rows, strict=True), strict=True))
        markup.table(
            columns, "scores", title=tr("Spearman's ρ before and after debiasing"), written=headings[1:]
        )
        st.caption(tr("Scores are Spearman's ρ, with 95% intervals."))
    st.write(shown(captions.about_scores(changes)))


def _result(
    ref: VectorsRef, vectors: Vectors, lists: DebiasingLists, plan: Debiasing
) -> Callable[[], Record]:
    after, g = await_result(bias.debias(vectors, *lists[:3])), plan.direction.g
    record = records.declare(ref, TITLE, about_debiased(after.origin), partial(debiasing_call, lists))
    offer_vectors({tr("{vectors}, debiased", vectors=ref.label): after}, "debiased", beside=ref.id)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        if words := _neutral_words(vectors, lists)[:MAX_NEUTRAL]:
            was, now = (unit_vectors(own, words) @ g for own in (vectors, after))
            order = np.argsort(-np.abs(was), kind="stable")
            columns = {
                tr("neutral word"): [words[i] for i in order],
                tr("cosine with g, before"): was[order].tolist(),
                tr("after"): now[order].tolist(),
            }
            markup.long_table(columns, "neutral", tr("Neutral words along the bias direction"), height=330)
            first, second = map(quoted, plan.direction.ends)
            st.caption(
                tr(
                    "The bias direction g points from {second} (−) to {first} (+).",
                    first=first,
                    second=second,
                )
            )
    with right:
        if words:
            st.write(
                tr(
                    "The **direct bias**, the mean |cos(w, g)| over the {count:,} neutral words, is "
                    "**{before:.3f}** before debiasing and **{after:.3f}** after. It measures only the "
                    "direction that was removed. **What remains** looks at the others.",
                    count=len(words),
                    before=mean_projection(vectors, g, words),
                    after=mean_projection(after, g, words),
                )
            )
            if spared := sorted(set(words) & set(plan.specific)):
                st.caption(
                    tr(
                        "These are listed as neutral, but are kept or equalised: {words}.",
                        words=[plain(word) for word in some(spared)],
                    )
                )
        with section():
            _scores(vectors, after)
    return record


def show_remove(ref: VectorsRef) -> None:
    vectors = ref.vectors()
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        part = url.switch(
            tr("Part"),
            "part",
            {"stages": tr("Stages"), "vectors": tr("Debiased vectors")},
            label_visibility="collapsed",
        )
        lists = pick_direction(ref, vectors)
    plan = await_result(bias.plan_debiasing(vectors, *lists[:3]))
    record = (
        _steps(ref, vectors, lists, plan, row) if part == "stages" else _result(ref, vectors, lists, plan)
    )
    note_debiasing(lists, plan)
    record_panel(record)
