"""How one cell of a weighted matrix comes about."""

import numpy as np
import streamlit as st

from embedcore.counts.workbench import CountTable
from embedcore.vectors.vectors import Vectors
from embedui.figures.formulas import lines, num, significant
from embedui.frame.escaping import tex
from embedui.frame.language import shown, tr
from embedui.views.counts.sentences import about_chance, about_empty_cell, about_sentence, about_tfidf

PMI = r"\text{PMI} &= \log_2 \frac{P(w, c)}{P(w)\, P_\alpha(c)} - \log_2 k"
IDF = r"\log_{10} \frac{N}{\mathrm{df}}"


def pmi(
    table: CountTable, weighted: Vectors, row: int, column: int, smoothing: float, shift: float, clipped: bool
) -> None:
    joint, word, context = table.pmi_parts(row, column, smoothing)
    fraction = rf"\frac{{{significant(joint)}}}{{{significant(word)} \times {significant(context)}}}"
    steps = [PMI, rf"&= \log_2 {fraction} - {num(np.log2(shift), 2)}"]
    if joint:
        value = np.log2(joint / (word * context)) - np.log2(shift)
        steps[-1] += f" = {num(value, 2)}"
        steps += [rf"\text{{PPMI}} &= \max(0, {num(value, 2)}) = {num(max(value, 0), 2)}"] * clipped
    elif word and context:
        steps[-1] += r" = -\infty"
    st.latex(r"\small" + lines(steps))
    if joint:
        st.write(shown(about_chance(table, row, column, smoothing)))
    else:
        st.write(shown(about_empty_cell(table, weighted, row, column, clipped)))


def tfidf(table: CountTable, weighted: Vectors, row: int, sentence: int) -> None:
    corpus = table.corpus
    count = int((corpus.sentence_ids(sentence) == row).sum())
    frequency = len(np.unique(corpus.sentence_of(table.occurrences([row]))))
    formula = rf"\text{{TF-IDF}} &= (1 + \log_{{10}} {tex(tr('count'))}) \times {IDF}"
    tf = rf"(1 + \log_{{10}} {significant(count)})" if count else "0"
    idf = rf"\log_{{10}} \frac{{{significant(corpus.sentence_count)}}}{{{significant(frequency)}}}"
    st.latex(r"\small" + lines(formula, rf"&= {tf} \times {idf} = {num(weighted.matrix[row, sentence], 2)}"))
    st.write(shown(about_tfidf(table.raw.words[row], count, frequency, corpus.sentence_count)))
    st.write(shown(about_sentence(corpus, sentence, row)))
