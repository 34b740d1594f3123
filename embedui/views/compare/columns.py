"""Representations side by side: one column each, with the same rows."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from embedcore.limits import format_bytes
from embedcore.vectors.table import matrix_bytes
from embedcore.vectors.vectors import Vectors
from embedui.figures.numbers import number
from embedui.figures.tables import facts, heatmap, strip
from embedui.figures.text import note
from embedui.frame import url
from embedui.frame.literal import plain, quoted
from embedui.frame.sections import section
from embedui.widgets import markup
from embedui.widgets.pickers import known_words, split_words
from embedui.work.choices import Choice


def _entries(vectors: Vectors, vector: np.ndarray) -> str:
    """The first numbers of a dense vector; the largest of a sparse one, by the name of their column."""
    if not vectors.is_sparse:
        return (
            "[" + ", ".join(number(value, 2) for value in vector[:5]) + (", …]" if len(vector) > 5 else "]")
        )
    names = vectors.origin.columns
    largest = [j for j in np.argsort(-vector, kind="stable")[:4] if vector[j]]
    listed = ", ".join(f"{names[j] if names else f'sentence {j + 1}'} {vector[j]:.4g}" for j in largest)
    return f"{listed}, …" if np.count_nonzero(vector) > 4 else f"{listed}; all else 0" if listed else "all 0"


def _column(choice: Choice, word: str, other: str, group: list[str], key: str) -> None:
    st.markdown(f"**{plain(choice.label)}**")
    vectors = choice.vectors()
    with section():
        choice.row(vectors, word)
        vector = vectors.vector(word)
        sizes = {
            "dimensions": f"{vectors.dim:,}",
            "non-zero": f"{np.count_nonzero(vector):,}",
            "matrix memory": format_bytes(matrix_bytes(vectors.matrix)),
        }
        drawn = strip(np.sign(vector) * np.abs(vector) ** 0.25 if vectors.is_sparse else vector, most=150)
        markup.show(
            f'{drawn}<div class="wv-line">{note(_entries(vectors, vector))}</div><div '
            f'class="wv-small">{facts(sizes)}</div>',
            f"vector-{key}",
        )
        with st.container(height=182 if url.presenting() else 160, border=False):
            markup.neighbour_table(
                vectors.neighbours(word, 5), f"neighbours-{key}", lambda picked: url.put(word=picked)
            )
        choice.row(vectors, other)
        st.write(f"cos({quoted(word)}, {quoted(other)}) = **{vectors.similarity(word, other):.3f}**")
    if words := known_words(group, vectors):
        cosines = vectors.cosine_table([vectors.row(name) for name in words])
        markup.show(heatmap(cosines, words, words, largest=1), f"cosines-{key}")


def side_by_side(choices: list[Choice], controls: DeltaGenerator) -> None:
    examples = choices[0].examples
    with controls:
        word = url.text("Word", "word", examples[0], width=130)
        other = url.text("Paired with", "other", examples[1], width=130)
        group = split_words(url.text("Heatmap of cosines", "group", ", ".join(examples[:6])))[:12]
    for i, (column, choice) in enumerate(zip(st.columns(len(choices), gap="medium"), choices, strict=True)):
        with column, section():
            _column(choice, word, other, group, str(i))
    st.caption(
        "One-hot vectors know only that words differ. Raw counts find likeness, but every word stands near "
        "the "
        "same frequent words, so most cosines are high. Trained vectors are short and dense, and set like "
        "words "
        "apart from unlike. Sparse strips are drawn to the fourth root, so that small entries show."
    )
