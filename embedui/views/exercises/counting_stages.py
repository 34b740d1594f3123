"""The worked solutions of a count matrix, TF-IDF, PPMI and GloVe's weight."""

from functools import partial

import numpy as np

from embedcore.classroom.exercises.counting import CountMatrix, GloveWeight, Ppmi, Tfidf
from embedcore.messages import msg
from embedui.figures import formulas
from embedui.figures.colours import CENTRE
from embedui.figures.formulas import lines, num
from embedui.figures.tables import heatmap, html_table
from embedui.figures.text import sentence, window_roles
from embedui.frame.escaping import plain, tex
from embedui.frame.language import all_shown
from embedui.stepper.pictures import SUM, weight_curve
from embedui.stepper.stage import Stage, source_of

COUNT_SYMBOLS = msg("Symbols: X(w, c) is the co-occurrence count of the word w and the context word c.")
TFIDF_SYMBOLS = msg(
    "Symbols: n is the word's count in the document, and tf its term frequency. df is the number of "
    "documents that have the word, out of N, and idf is its inverse document frequency."
)
WORD, CONTEXT = msg("word"), msg("context word")


def count_matrix(problem: CountMatrix) -> dict[str, Stage]:
    words, window = all_shown(problem.words), problem.window

    def row(w: int) -> Stage:
        places = np.argwhere(problem.tokens == w).tolist()
        windows = "".join(
            sentence(all_shown(problem.sentences[s]), window_roles(place, window)) for s, place in places
        )
        return Stage(
            msg("The row of “{word}”", word=plain(words[w])),
            rf"X(w, c) = \#\{{(t, j) : w_t = w,\; w_{{t+j}} = c,\; 0 < |j| \le {window}\}}",
            r"\small"
            + lines(
                f"X({tex(words[w])}, {tex(c)}) &= {problem.answer[w, j]:.0f}" for j, c in enumerate(words)
            ),
            lambda: (
                windows
                + heatmap(problem.answer[: w + 1], words[: w + 1], words, digits=0, colours={w: CENTRE})
            ),
            msg(
                "The figure has a line for each occurrence of the word. Count the words in the dashed boxes."
            ),
            source_of("counts.cooccurrence:_count_forwards"),
        )

    return {word: row(w) for w, word in enumerate(words)}


def tfidf(problem: Tfidf) -> dict[str, Stage]:
    words, size, weights = list(map(tex, problem.words)), len(problem.documents), problem.answer[0]
    with_tf = {WORD: problem.words, "n": list(problem.own), "tf": list(problem.tf)}
    with_idf = with_tf | {"df": list(problem.df), "idf": list(problem.idf)}
    return {
        "TF": Stage(
            msg("Term frequency"),
            r"\mathrm{tf} = 1 + \log_{10} n",
            lines(
                rf"{word}:\; &" + rf"1 + \log_{{10}} {n} = " * bool(n) + num(value)
                for word, n, value in zip(words, problem.own, problem.tf, strict=True)
            ),
            partial(html_table, with_tf),
            msg(
                "This stage uses only the column of {document}.", document=problem.documents[problem.document]
            ),
            source_of("counts.weighting:tf"),
        ),
        "IDF": Stage(
            msg("Inverse document frequency"),
            r"\mathrm{idf} = \log_{10}(N / \mathrm{df})",
            lines(
                rf"{word}:\; &\log_{{10}}({size} / {df}) = {num(value)}"
                for word, df, value in zip(words, problem.df, problem.idf, strict=True)
            ),
            partial(html_table, with_idf),
            msg(
                "A word's document frequency is the number of non-zero cells in its row, whatever their size."
            ),
            source_of("counts.weighting:idf"),
        ),
        "TF-IDF": Stage(
            problem.title,
            r"\mathrm{tf} \times \mathrm{idf}",
            lines(
                rf"{word}:\; &{num(tf)} \times {num(idf)} = {num(weight)}"
                for word, tf, idf, weight in zip(words, problem.tf, problem.idf, weights, strict=True)
            ),
            partial(html_table, with_idf | {"TF-IDF": list(weights)}),
            msg("A weight is high when the word is frequent in this document, and in few of the others."),
            source_of("counts.weighting:tfidf"),
        ),
    }


def ppmi(problem: Ppmi) -> dict[str, Stage]:
    counts, w, contexts = problem.counts, problem.word, list(map(tex, problem.contexts))
    size, own, columns, ratios = counts.sum(), counts[w].sum(), counts.sum(axis=0), 2**problem.pmi
    totals = np.block([[counts, counts.sum(axis=1, keepdims=True)], [columns, size]])
    with_ratio = {
        CONTEXT: problem.contexts,
        "P(w, c)": list(counts[w] / size),
        "P(c)": list(columns / size),
        msg("ratio"): list(ratios),
    }
    source = source_of("counts.weighting:_pmi_values")
    return {
        msg("Totals"): Stage(
            msg("Totals"),
            r"P(w, c) = \frac{X(w, c)}{N} \qquad P(w) = \sum_c P(w, c)",
            rf"N = {size} \qquad P({tex(problem.words[w])}) = \frac{{{own}}}{{{size}}} = {num(own / size)}",
            partial(
                heatmap,
                totals,
                [*problem.words, SUM],
                [*problem.contexts, SUM],
                digits=0,
                colours={w: CENTRE},
            ),
            msg("N is the sum of all the counts. A row's sum gives P(w), and a column's sum gives P(c)."),
            source,
        ),
        msg("Ratios"): Stage(
            msg("Ratios"),
            r"\frac{P(w, c)}{P(w)\, P(c)}",
            lines(
                rf"{context}:\; &({count} \times {size}) / ({own} \times {column}) = {num(ratio)}"
                for context, count, column, ratio in zip(contexts, counts[w], columns, ratios, strict=True)
            ),
            partial(html_table, with_ratio),
            msg("A ratio above 1 means that the two words co-occur more often than independent words would."),
            source,
        ),
        "PPMI": Stage(
            problem.title,
            r"\mathrm{PPMI} = \max\!\left(0,\; \log_2 \frac{P(w, c)}{P(w)\, P(c)}\right)",
            lines(
                rf"{context}:\; &\max(0,\; {num(pmi)}) = {num(weight)}"
                for context, pmi, weight in zip(contexts, problem.pmi, problem.answer[0], strict=True)
            ),
            partial(html_table, with_ratio | {"PMI": list(problem.pmi), "PPMI": list(problem.answer[0])}),
            msg("PMI is the ratio's logarithm. A ratio below 1 has a negative PMI, and a PPMI of 0."),
            source_of("counts.weighting:ppmi"),
        ),
    }


def glove_weight(problem: GloveWeight) -> dict[str, Stage]:
    counts, x_max, weights = problem.counts, problem.x_max, problem.answer[0]
    ratios, source = counts / x_max, source_of("trace.glove:cell_weight")
    columns = {CONTEXT: problem.words, "X": list(counts), msg("ratio"): list(ratios)}
    return {
        msg("Ratios"): Stage(
            msg("Ratios"),
            r"X / x_{\max}",
            lines(f"{count} / {x_max} &= {num(count / x_max)}" for count in counts),
            partial(html_table, columns),
            msg("Divide each count by x_max before applying the exponent."),
            source,
        ),
        msg("Weight"): Stage(
            msg("The cell's weight in the loss"),
            formulas.GLOVE_WEIGHT,
            lines(
                rf"f({count}) &= \min(1,\; {num(ratio**0.75)}) = {num(weight)}"
                for count, ratio, weight in zip(counts, ratios, weights, strict=True)
            ),
            partial(weight_curve, float(counts.min()), x_max),
            msg("The weight rises with the count until x_max. The cap stops frequent pairs from dominating."),
            source,
        ),
    }
