"""From raw counts to TF-IDF, PMI, PPMI and SVD, with the neighbours at every stage."""

from typing import Any

import numpy as np
import streamlit as st

from embedcore.counts.svd import Factors, factorise
from embedcore.counts.workbench import CountTable
from embedcore.vectors.table import dense
from embedcore.vectors.vectors import Vectors
from embedui.figures import charts
from embedui.figures.colours import CENTRE
from embedui.figures.formulas import lines, num, significant
from embedui.frame import url
from embedui.frame.literal import plain, quoted, tex
from embedui.frame.sections import section
from embedui.views.counts.counting import (
    MAX_COLUMNS,
    cell_sentences,
    chosen_cell,
    clickable_heatmap,
    rows_of,
    telling_columns,
)
from embedui.widgets import markup
from embedui.work.waiting import compute

STAGES = {"raw": "Raw counts", "tfidf": "TF-IDF", "pmi": "PMI", "ppmi": "PPMI", "svd": "SVD"}


def _factors(ppmi: Vectors, rank: int) -> Factors:
    return factorise(ppmi.matrix, rank)


def _compressed(ppmi: Vectors, rank: int, exponent: float) -> tuple[Vectors, np.ndarray]:
    # One factorisation serves every smaller rank, so the slider answers at once.
    factors = compute("Taking the SVD", _factors, ppmi, 100 if rank <= 100 else 300)
    return Vectors(ppmi.words, factors.vectors(rank, exponent)), factors.singular_values


def _pmi_arithmetic(
    table: CountTable, row: int, column: int, smoothing: float, shift: float, clipped: bool
) -> None:
    joint, word, context = table.pmi_parts(row, column, smoothing)
    pair = f"{tex(table.raw.words[row])}, {tex(table.raw.words[table.basis[column]])}"
    formula = r"\log_2 \frac{P(w, c)}{P(w)\, P_\alpha(c)} - \log_2 k"
    if not joint:
        st.latex(rf"\text{{PMI}}({pair}) = \log_2 0 = -\infty")
        st.write(
            "They never meet. "
            + (
                "PPMI makes that 0."
                if clipped
                else "A sparse matrix leaves that as 0, which ranks it above pairs that did meet: one reason "
                "for PPMI."
            )
        )
        return
    value = np.log2(joint / (word * context)) - np.log2(shift)
    rows = [
        rf"\text{{PMI}} &= {formula}",
        rf"&= \log_2 \frac{{{significant(joint)}}}{{{significant(word)} \times {significant(context)}}} - "
        rf"{num(np.log2(shift), 2)} = {num(value, 2)}",
    ]
    st.latex(
        r"\small"
        + lines(rows, [rf"\text{{PPMI}} &= \max(0, {num(value, 2)}) = {num(max(value, 0), 2)}"] * clipped)
    )
    st.write(
        f"{quoted(table.raw.words[row])} meets {quoted(table.raw.words[table.basis[column]])} "
        f"**{joint / (word * context):,.3g} times** as often as chance would have it."
    )


def _tfidf_arithmetic(table: CountTable, vectors: Vectors, row: int, sentence: int) -> None:
    corpus = table.corpus
    count = int((corpus.sentence_ids(sentence) == row).sum())
    frequency = len(np.unique(corpus.sentence_of(table.occurrences([row]))))
    tf = rf"(1 + \log_{{10}} {count})" if count else "0"
    numbers = (
        rf"&= {tf} \times \log_{{10}} \frac{{{corpus.sentence_count}}}{{{frequency}}} = "
        rf"{num(vectors.matrix[row, sentence], 2)}"
    )
    st.latex(
        r"\small"
        + lines(
            r"\text{TF-IDF} &= (1 + \log_{10} \text{count}) \times \log_{10} \frac{N}{\text{df}}", numbers
        )
    )
    st.write(
        f"The columns are now sentences, and a word in few of them weighs more. Sentence {sentence + 1:,}: "
        f"*{plain(' '.join(corpus.sentence(sentence)[:20]))}*"
    )


def weigh(table: CountTable, words: list[str]) -> None:
    rows, most = rows_of(table, words), min(300, *table.raw.matrix.shape)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        stage = url.switch("Stage", "stage", STAGES, "ppmi")
        off: dict[str, Any] = {"disabled": stage in ("raw", "tfidf"), "width": 125}
        smoothing = url.number("Smoothing α", "smoothing", 0.75, 0.05, 1, step=0.25, **off)
        shift = url.number("Shift k", "shift", 1.0, 1.0, 1000, step=1.0, **off)
        rank = url.number(
            "Rank", "rank", 100 if most > 200 else min(8, most), 1, most, disabled=stage != "svd", width=125
        )
        exponent = url.number(
            "Exponent p", "exponent", 0.5, 0.0, 2, step=0.5, disabled=stage != "svd", width=125
        )
    left, right = st.columns([11, 9], gap="medium")
    below = st.container()
    models = {"raw": table.raw, "tfidf": compute("Weighting", CountTable.weighted, table, "tfidf")}
    models |= {
        name: compute("Weighting", CountTable.weighted, table, name, smoothing, shift)
        for name in ("pmi", "ppmi")
    }
    with right if stage == "svd" else below, section():
        models["svd"], spectrum = _compressed(models["ppmi"], rank, exponent)
    with below:
        word, nearest = table.raw.words[rows[0]], {}
        for name, vectors in models.items():
            nearest[STAGES[name]] = (
                ", ".join(found for found, _ in vectors.neighbours(word, 8)) or "none: every other word ties"
            )
        markup.table(
            {"stage": list(nearest), f"nearest to “{word}”": list(nearest.values())},
            "neighbours",
            colours={list(STAGES).index(stage): CENTRE},
        )
    if stage not in models:
        return
    vectors, columns = models[stage], telling_columns(table, rows)
    labels = [table.raw.words[table.basis[j]] for j in columns]
    if stage == "tfidf":
        columns = sorted(
            {int(j) for row in rows for j in vectors.matrix[[row]].indices[: MAX_COLUMNS // len(rows)]}
        ) or [0]
        labels = [f"sent. {j + 1}" for j in columns]
    elif stage == "svd":
        columns = list(range(min(rank, 10)))
        labels = [str(j + 1) for j in columns]
    values = dense(vectors.matrix[rows])[:, columns]
    i, j = chosen_cell(values)
    with left:
        clickable_heatmap(values, [table.raw.words[row] for row in rows], labels, (i, j))
    with right:
        if stage == "raw":
            cell_sentences(table, table.raw.words[rows[i]], labels[j])
        elif stage == "tfidf":
            _tfidf_arithmetic(table, vectors, rows[i], columns[j])
        elif stage == "svd":
            _spectrum(spectrum, rank, models["ppmi"])
        else:
            _pmi_arithmetic(table, rows[i], columns[j], smoothing, shift, stage == "ppmi")


def _spectrum(values: np.ndarray, rank: int, ppmi: Vectors) -> None:
    figure = charts.lines(
        {"singular value": (np.arange(1, len(values) + 1), values)}, "dimension", "singular value", 170
    )
    markup.chart(
        figure.add_vrect(0.5, rank + 0.5, fillcolor=CENTRE, opacity=0.1, line_width=0).update_layout(
            margin_t=5
        ),
        "spectrum",
    )
    share = float((values[:rank] ** 2).sum() / ((ppmi.norms.astype(float) ** 2).sum() or 1))
    st.write(
        f"Vectors are U·Sᵖ. {rank:,} of {ppmi.dim:,} dimensions keep **{share:.0%}** of PPMI's sum of "
        "squares. They no longer stand for words."
    )
