"""Weighting and reducing the counts: TF-IDF, PMI, PPMI and SVD, and CS224n's first assignment."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import streamlit as st

from embedcore.counts.count_table import (
    ASSIGNMENT_OPTIONS,
    ASSIGNMENT_WORDS,
    CountTable,
    first_sentences,
    sentence_columns,
)
from embedcore.messages import msg
from embedcore.text.corpus import Corpus
from embedcore.vectors.vectors import Vectors
from embedcore.vectors.word_table import dense
from embedui.figures import charts
from embedui.figures.colours import CENTRE
from embedui.figures.formulas import lines, num, significant
from embedui.figures.plane import Plane
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import tex
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.counts import factorise, svd_in_two_dimensions, weight_counts
from embedui.views.counts.captions import (
    about_assignment_settings,
    about_compression,
    about_cosines,
    about_empty_cell,
    about_first_direction,
    about_nearest,
    about_pmi_ratio,
    about_sentence,
    about_tfidf,
)
from embedui.views.counts.controls import POSITION_PARAMETERS, known_rows
from embedui.views.counts.cooccurrence import PANES, Submatrix, cell_sentences, fitted_heatmap
from embedui.widgets import markup

PMI = r"\text{PMI} &= \log_2 \frac{P(w, c)}{P(w)\, P_\alpha(c)} - \log_2 k"
IDF = r"\log_{10} \frac{N}{\mathrm{df}}"


def _explain_pmi(
    table: CountTable, weighted: Vectors, row: int, column: int, smoothing: float, shift: float, clipped: bool
) -> None:
    joint, word, context = table.pmi_parts(row, column, smoothing)
    fraction = rf"\frac{{{significant(joint)}}}{{{significant(word)} \times {significant(context)}}}"
    steps = [PMI, rf"&= \log_2 {fraction} - {num(np.log2(shift), 2)}"]
    if joint:
        value = np.log2(joint / (word * context)) - np.log2(shift)
        steps += [f"&= {num(value, 2)}"]
        steps += [rf"\text{{PPMI}} &= \max(0, {num(value, 2)}) = {num(max(value, 0), 2)}"] * clipped
    elif word and context:
        steps += [r"&= -\infty"]
    st.latex(r"\small" + lines(steps))
    if joint:
        st.write(shown(about_pmi_ratio(table, row, column, smoothing)))
    else:
        st.write(shown(about_empty_cell(table, weighted, row, column, clipped)))
    st.caption(
        tr(
            "PMI is pointwise mutual information, and PPMI (positive PMI) sets its negative values to"
            " 0. P(w, c) is this cell's share of all counts, and P(w) its row's. Pα(c) is its "
            "column's share once each column's total is raised to the power α. The shift k is under "
            "More."
        )
    )


def _explain_tfidf(table: CountTable, weighted: Vectors, row: int, sentence: int) -> None:
    corpus = table.corpus
    count = int((corpus.sentence_ids(sentence) == row).sum())
    frequency = len(np.unique(corpus.sentence_of(table.occurrences([row]))))
    formula = rf"\text{{TF-IDF}} &= (1 + \log_{{10}} {tex(tr('count'))}) \times {IDF}"
    tf = rf"(1 + \log_{{10}} {significant(count)})" if count else "0"
    idf = rf"\log_{{10}} \frac{{{significant(corpus.sentence_count)}}}{{{significant(frequency)}}}"
    st.latex(r"\small" + lines(formula, rf"&= {tf} \times {idf} = {num(weighted.matrix[row, sentence], 2)}"))
    st.write(shown(about_tfidf(table.raw.words[row], count, frequency, corpus.sentence_count)))
    st.write(shown(about_sentence(corpus, sentence, row)))


STAGES = {
    "raw": msg("Raw counts"),
    "tfidf": msg("TF-IDF"),
    "pmi": msg("PMI"),
    "ppmi": msg("PPMI"),
    "svd": msg("SVD"),
}
NEIGHBOURS, DIMENSIONS_DRAWN = 8, 10


@dataclass(frozen=True)
class WeightingSettings:
    stage: str
    smoothing: float
    shift: float
    rank: int
    exponent: float


def _ask_stage() -> str:
    stage, order = url.switch(tr("Stage"), "stage", STAGES, "ppmi"), list(STAGES)

    def step(by: int) -> None:
        url.put(stage=order[min(max(order.index(stage) + by, 0), len(order) - 1)])

    st.button(tr("Back"), shortcut="Left", on_click=step, args=(-1,))
    st.button(tr("Next stage"), shortcut="Right", on_click=step, args=(1,), type="primary")
    return stage


def _controls(table: CountTable) -> WeightingSettings:
    most = min(300, *table.raw.matrix.shape)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        stage = _ask_stage()
        style: dict[str, Any] = {"disabled": stage in ("raw", "tfidf"), "width": 125}
        smoothing = url.number(tr("Smoothing α"), "smoothing", 0.75, 0.05, 1, step=0.25, **style)
        style["disabled"] = stage != "svd"
        rank = url.number(tr("SVD dimensions"), "rank", 100 if most > 200 else min(8, most), 1, most, **style)
        with st.popover(tr("More")):
            shift = url.number(tr("Shift k, for PMI"), "shift", 1.0, 1.0, 1000, step=1.0)
            exponent = url.number(tr("Exponent p, for SVD"), "exponent", 0.5, 0.0, 2, step=0.5)
    return WeightingSettings(stage, smoothing, shift, rank, exponent)


def show_weighting(table: CountTable, text: str) -> None:
    submatrix, chosen = Submatrix.of(table, known_rows(table, text)), _controls(table)
    left, right = st.columns(PANES, gap="medium")
    below = st.container()
    models = {"raw": table.raw, "tfidf": await_result(weight_counts(table, "tfidf"))}
    for name in ("pmi", "ppmi"):
        models[name] = await_result(weight_counts(table, name, chosen.smoothing, chosen.shift))
    with right if chosen.stage == "svd" else below, section():
        # One factorisation serves every smaller rank, so a change of rank shows at once.
        factors = await_result(factorise(models["ppmi"], 100 if chosen.rank <= 100 else 300))
        models["svd"] = Vectors(table.raw.words, factors.vectors(chosen.rank, chosen.exponent))
    with below:
        _nearest_at_each_stage(models, submatrix.words[0], chosen.stage)
    if (vectors := models.get(chosen.stage)) is None:
        return
    with left:
        _matrix(submatrix, vectors, chosen.stage)
        if cosines := about_cosines(vectors, submatrix.rows):
            st.write(shown(cosines))
    row, column = submatrix.rows[submatrix.cell[0]], submatrix.columns[submatrix.cell[1]]
    with right:
        if chosen.stage == "raw":
            cell_sentences(submatrix)
        elif chosen.stage == "tfidf":
            _explain_tfidf(table, vectors, row, _chosen_sentence(submatrix, vectors))
        elif chosen.stage == "svd":
            _spectrum(factors.singular_values, chosen.rank, models["ppmi"])
        else:
            clipped = chosen.stage == "ppmi"
            _explain_pmi(table, vectors, row, column, chosen.smoothing, chosen.shift, clipped)


def _nearest_at_each_stage(models: dict[str, Vectors], word: str, stage: str) -> None:
    columns = {
        tr("stage"): [STAGES[name] for name in models],
        tr("nearest neighbours of “{word}”", word=word): [
            about_nearest(v, word, NEIGHBOURS) for v in models.values()
        ],
    }
    markup.table(
        columns,
        "neighbours",
        colours={list(STAGES).index(stage): CENTRE},
        title=tr("Nearest neighbours of “{word}” at each stage", word=word),
    )


def _chosen_sentence(submatrix: Submatrix, tfidf: Vectors) -> int:
    """The default is the sentence in which the selected word has its highest TF-IDF."""
    sentences = sentence_columns(tfidf, submatrix.rows)
    weights = dense(tfidf.matrix[[submatrix.rows[submatrix.cell[0]]]])[0, sentences]
    return url.get_choice("sentence", sentences, sentences[weights.argmax()])


def _matrix(submatrix: Submatrix, vectors: Vectors, stage: str) -> None:
    """TF-IDF and SVD have other columns, so they keep the selected context word for later stages."""
    chosen_row, chosen_context = submatrix.cell
    name = tr(
        "{stage}: part of the matrix of {corpus}", stage=STAGES[stage], corpus=submatrix.table.corpus.name
    )
    if stage == "tfidf":
        sentences = sentence_columns(vectors, submatrix.rows)

        def choose(i: int, j: int) -> None:
            submatrix.choose(i, chosen_context)
            url.put(sentence=sentences[j])

        values = dense(vectors.matrix[submatrix.rows][:, sentences])
        labels = [tr("sentence {number:,}", number=j + 1) for j in sentences]
        cell = chosen_row, sentences.index(_chosen_sentence(submatrix, vectors))
        fitted_heatmap(name, values, submatrix.words, labels, [cell], choose)
    elif stage == "svd":
        values = dense(vectors.matrix[submatrix.rows])[:, :DIMENSIONS_DRAWN]
        labels = [str(j + 1) for j in range(values.shape[1])]
        fitted_heatmap(name, values, submatrix.words, labels, colours={chosen_row: CENTRE})
    else:
        submatrix.draw(name, vectors.matrix)


def _spectrum(values: np.ndarray, rank: int, ppmi: Vectors) -> None:
    name = tr("singular value")
    figure = charts.lines({name: (np.arange(1, len(values) + 1), values)}, tr("dimension"), name, 170)
    figure.add_vrect(0.5, rank + 0.5, fillcolor=CENTRE, opacity=0.1, line_width=0)
    markup.chart(
        figure.update_layout(margin_t=5),
        "spectrum",
        title=tr("Singular values, with the first {rank} shaded", rank=rank),
    )
    st.write(shown(about_compression(ppmi, values, rank)))


MAX_POINTS = 30


def _apply_assignment_settings(corpus: Corpus) -> None:
    """Also sets the assignment's words, if the corpus has at least half of them."""
    index = first_sentences(corpus, ASSIGNMENT_OPTIONS.first).vocabulary.index
    words = (
        ", ".join(ASSIGNMENT_WORDS)
        if sum(word in index for word in ASSIGNMENT_WORDS) >= len(ASSIGNMENT_WORDS) / 2
        else None
    )
    url.put(**asdict(ASSIGNMENT_OPTIONS), words=words, basis_words=None, **dict.fromkeys(POSITION_PARAMETERS))


def _explain_settings(corpus: Corpus, table: CountTable) -> None:
    st.write(shown(about_assignment_settings(corpus, table)))
    if table.counting != ASSIGNMENT_OPTIONS:
        st.button(tr("Use the assignment's settings"), on_click=_apply_assignment_settings, args=(corpus,))
    with st.expander(tr("Using your own copy of the reviews")):
        st.write(
            tr(
                "The assignment takes the first {reviews} IMDB reviews, puts start and end tokens around "
                "each, counts every word in a window of {window}, and keeps two dimensions by truncated "
                "SVD. On the Your files page, upload the reviews, one on each row or line. Under "
                "**Tokeniser**, choose **Whole rows, as in CS224n's first assignment**. Then choose that "
                "corpus here, and use the assignment's settings.",
                reviews=ASSIGNMENT_OPTIONS.first,
                window=ASSIGNMENT_OPTIONS.window,
            )
        )


def show_assignment(corpus: Corpus, table: CountTable, text: str) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with right:
        _explain_settings(corpus, table)
        unit = url.toggle(
            tr("Scale every vector to length 1, so that only its direction matters"), "unit", True
        )
    with left, section():
        rows = known_rows(table, text, MAX_POINTS)
        flat = await_result(svd_in_two_dimensions(table))
        points, names = flat.unit_rows(rows) if unit else flat.matrix[rows], [flat.words[row] for row in rows]
        axes = tr("SVD dimension 1"), tr("SVD dimension 2")
        plane = Plane(height=430, axes=axes, through_origin=not unit, stretched=True)
        for name, point in zip(names, points, strict=True):
            plane.point(point, CENTRE, name)
        markup.show(plane.svg(), "plot", title=tr("Words in two dimensions, by SVD of their counts"))
        st.caption(shown(about_first_direction(table, flat)))
        with right:
            columns = {tr("word"): names, **dict(zip(axes, points.T.tolist(), strict=True))}
            markup.table(columns, "coordinates", title=tr("Coordinates by SVD of the counts"))
