"""Representations in columns: their vectors, neighbours and cosines, and the scorecard."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.errors import Unsuited
from embedcore.evaluation.comparison import real_neighbours
from embedcore.messages import msg
from embedcore.resources.limits import format_bytes
from embedcore.vectors.unseen_words import with_unseen_rows
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import matrix_bytes
from embedui.figures.fitting import fitted, width_in_ems
from embedui.figures.tables import facts, heatmap, strip
from embedui.figures.text import note
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain, quoted
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.scores import analogy_sets, pair_sets, score_analogies, score_word_pairs
from embedui.session.vectors_ref import VectorsRef, shared_examples
from embedui.views.compare import captions
from embedui.widgets import markup, source_sentences
from embedui.widgets.pickers import known_words, typed_words
from embedui.widgets.scores import explain, labels, note_unscorable, score_text

MAX_GROUP = 12
SMALLEST_TYPE = 9.5  # pixels


def _heading(ref: VectorsRef, window: int | None = None) -> str:
    if window is None or (ref.spec and "window" in ref.spec.settings):  # its label has it
        return f"**{plain(ref.label)}**"
    return tr("**{model}** · window {window}", model=plain(ref.label), window=window)


def _vector(vectors: Vectors, word: str, key: str, run: str) -> None:
    vector = vectors.vector(word)
    sizes = {
        tr("dimensions"): f"{vectors.dim:,}",
        tr("non-zero values"): f"{np.count_nonzero(vector):,}",
        tr("matrix memory"): format_bytes(matrix_bytes(vectors.matrix)),
    }
    drawn = strip(np.sign(vector) * np.abs(vector) ** 0.25 if vectors.is_sparse else vector, most=150)
    listed = note(captions.about_entries(vectors, vector))
    markup.show(
        f'{drawn}<div class="wv-line">{listed}</div><div class="wv-small">{facts(sizes)}</div>',
        f"vector-{key}",
        title=tr("The vector of “{word}”", word=word),
        runs=[run],
    )


def _heatmap_ems(words: list[str]) -> float:
    """With room for a minus sign in every column, so that all the heatmaps have one size of type."""
    return width_in_ems(-np.ones((1, len(words))), words, words, 2)


def _columns(count: int, group: list[str]) -> list[DeltaGenerator]:
    """Columns wrap to a second row before a heatmap's type gets too small to read."""
    width = SMALLEST_TYPE * _heatmap_ems(group) if group else 0
    rule = f".st-key-representations .stColumn {{ min-width: min(100%, {width:.0f}px); }}"  # not translated
    if count > 3:  # some names then take two lines, and the rows below should stay level
        rule += " [class*=st-key-representation-name] { min-height: 3.2em; }"  # not translated
    st.html(f"<style>@media (min-width: 641px) {{ {rule} }}</style>")  # not translated
    return list(st.container(key="representations").columns(count, gap="medium" if count < 4 else "small"))


def _column(ref: VectorsRef, vectors: Vectors, word: str, other: str, group: list[str], key: str) -> None:
    with section():
        ref.spelling(vectors, word)
        _vector(vectors, word, key, ref.id)
        with st.container(height=182 if url.presenting() else 160, border=False):
            markup.neighbour_table(
                real_neighbours(vectors, word, 5),
                f"neighbours-{key}",
                lambda picked: url.put(word=picked),
                word=word,
                runs=[ref.id],
            )
        ref.spelling(vectors, other)
        cosine = vectors.similarity(word, other)
        st.write(
            tr(
                "cos({word}, {other}) = **{cosine:.3f}**",
                word=quoted(word),
                other=quoted(other),
                cosine=cosine,
            )
        )
    spelled = list(dict.fromkeys(map(vectors.spelling, known_words(group, vectors))))
    vectors = with_unseen_rows(vectors, spelled)
    rows = [vectors.index[word] for word in spelled]
    if words := [vectors.words[row] for row in rows]:
        cosines = vectors.cosine_table(rows)
        markup.show(
            fitted(heatmap(cosines, words, words, largest=1), _heatmap_ems(words), smallest=7, largest=1),
            f"cosines-{key}",
            title=tr("Cosine similarities between words"),
            runs=[ref.id],
        )
    if verdict := captions.about_cosines(vectors, rows):
        st.caption(shown(verdict))


def default_words(refs: list[VectorsRef]) -> list[str]:
    if not (examples := shared_examples(refs)) and not url.get("word"):
        raise Unsuited(
            "These representations have hardly a content word in common, as when their languages differ. "
            "Choose others under Representations."
        )
    return examples or refs[0].examples


def show_side_by_side(refs: list[VectorsRef], controls: DeltaGenerator) -> None:
    examples = default_words(refs)
    with controls:
        word = url.text(tr("Word"), "word", examples[0], width=130)
        other = url.text(tr("Second word"), "other", examples[1], width=130)
        typed = url.text(tr("Words for the cosine similarity heatmap"), "group", ", ".join(examples[:6]))
    group = typed_words(typed, MAX_GROUP)
    models = []
    for i, (column, ref) in enumerate(zip(_columns(len(refs), group), refs, strict=True)):
        with column, section():
            heading = st.container(key=f"representation-name-{i}").empty()
            heading.markdown(_heading(ref))
            models.append(ref.vectors())
            heading.markdown(_heading(ref, models[-1].origin.settings.get("window")))
            _column(ref, models[-1], word, other, group, str(i))
    source_sentences.word_buttons(refs, [word, other])
    if windows := captions.about_windows([model.origin.settings.get("window") for model in models]):
        st.caption(shown(windows))
    if any(model.is_sparse for model in models):
        st.caption(
            tr(
                "For sparse vectors, the colour strip shows the fourth root of each value, so that "
                "small values are visible."
            )
        )


def _costs(vectors: Vectors) -> dict[str, str]:
    seconds = vectors.origin.seconds
    return {
        msg("words"): f"{len(vectors):,}",
        msg("dimensions"): f"{vectors.dim:,}",
        msg("window, on each side"): str(vectors.origin.settings.get("window", "–")),
        msg("non-zero cells"): f"{vectors.nonzeros:,}",
        msg("memory"): format_bytes(matrix_bytes(vectors.matrix)),
        msg("memory if stored dense"): format_bytes(
            vectors.matrix.dtype.itemsize * len(vectors) * vectors.dim
        ),
        msg("build time"): msg("not known") if seconds is None else msg("{time:,.3f} s", time=seconds),
    }


def show_scorecard(refs: list[VectorsRef], controls: DeltaGenerator) -> None:
    models = [ref.vectors() for ref in refs]
    note_unscorable(dict(zip(refs, models, strict=True)))
    rated, asked = pair_sets(models), analogy_sets(models)
    scores = {
        ref: [
            *(await_result(score_word_pairs(vectors, pairs, models)) for pairs in rated.values()),
            *(
                await_result(score_analogies(vectors, sections, "3cosadd", models))
                for sections in asked.values()
            ),
        ]
        for ref, vectors in zip(refs, models, strict=True)
    }
    names = [msg("{benchmark}: Spearman's ρ", benchmark=name) for name in rated]
    names += [msg("{benchmark}: accuracy", benchmark=name) for name in asked]
    covered = [
        msg("{score}, on {covered:,} of {total:,} items", score=name, covered=s["covered"], total=s["total"])
        for name, s in zip(names, scores[refs[0]], strict=True)
    ]
    costs = [_costs(vectors) for vectors in models]
    if any(vectors.origin.subwords for vectors in models):
        for own, subwords in zip(costs, (vectors.origin.subwords for vectors in models), strict=True):
            own[msg("memory for n-grams")] = format_bytes(subwords.nbytes) if subwords else "–"
    columns = {tr("measure"): [*costs[0], *covered]}
    for label, ref, own in zip(labels(refs), refs, costs, strict=True):
        columns[label] = [*own.values(), *map(score_text, scores[ref])]
    markup.table(columns, "scorecard", title=tr("Costs and scores of each model"))
    st.caption(
        tr(
            "Spearman's ρ is the rank correlation of cosine similarities with human ratings. Scores use"
            " only the items that all the models cover. Brackets give 95% confidence intervals: by "
            "bootstrap for ρ, and Wilson's for accuracy."
        )
    )
    explain(scores)
