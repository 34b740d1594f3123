"""What position-specific weights change, for better and worse."""

import streamlit as st

from embedcore.datasets.wordnet_senses import PARTS
from embedcore.evaluation import intrinsic
from embedcore.evaluation.intervals import accuracy_difference
from embedcore.messages import msg
from embedcore.methods.registry import METHODS
from embedcore.vectors.vectors import Vectors
from embedcore.workspace.run_spec import RunSpec
from embedui.figures.colours import GRADIENT
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.queries.scores import (
    Measure,
    answer_analogies,
    compare_parts_of_speech,
    compare_similarity,
    tag_words,
)
from embedui.session import runs
from embedui.session.run_manager import get_run_manager
from embedui.session.vectors_ref import VectorsRef
from embedui.views.models.captions import about_positions
from embedui.widgets import markup

SYNTACTIC = {
    name: questions for name, questions in intrinsic.builtin_analogies().items() if name.startswith("gram")
}
NAMES = {"plain": msg("standard model"), "position-specific": msg("position-specific")}
PART_NAMES = {"noun": PARTS["n"], "verb": PARTS["v"], "adj": PARTS["a"], "adv": PARTS["r"]}


def _analogies(plain: Vectors, positional: Vectors) -> Measure:
    before, after = (
        await_result(answer_analogies(model, SYNTACTIC, "3cosadd", [])).correct
        for model in (plain, positional)
    )
    if not len(before):
        return Measure()
    return Measure(float(before.mean()), float(after.mean()), accuracy_difference(after, before))


def _measures_table(models: list[Vectors], same_optimiser: bool) -> None:
    measures: dict[str, Measure] = {
        msg("neighbours with the same part of speech"): await_result(compare_parts_of_speech(*models)),
        msg("syntactic analogies"): _analogies(*models),
    }
    for benchmark, name in intrinsic.SIMILARITY_SETS.items():
        measures[name] = await_result(compare_similarity(models[0], models[1], benchmark))
    before, after, changes = zip(*measures.values(), strict=True)
    columns = {
        tr("measure"): list(measures),
        **dict(zip(NAMES.values(), (before, after), strict=True)),
        tr("change"): [change and change.value for change in changes],
        tr("95% interval"): [
            change and tr("{low:+.3f} to {high:+.3f}", low=change.low, high=change.high) for change in changes
        ],
    }
    markup.table(columns, "measures", title=tr("Scores with and without word order"))
    st.write(shown(about_positions(dict(zip(measures, changes, strict=True)), same_optimiser)))


def _neighbours_table(name: str, vectors: Vectors, word: str) -> None:
    nearest = [found for found, _ in vectors.neighbours(word)]
    own, *parts = await_result(tag_words([word, *nearest]))
    markup.table(
        {NAMES[name]: nearest, tr("part of speech"): [part and PART_NAMES[part] for part in parts]},
        f"nearest-{name}",
        colours={i: GRADIENT for i, part in enumerate(parts) if part and part == own},
        title=tr("Words nearest to “{word}” · {model}", word=word, model=NAMES[name]),
    )


def show_word_order() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        method = url.switch(
            tr("Model"), "family", {name: METHODS[name].label for name in ("skipgram", "cbow")}
        )
        word = url.text(tr("Word"), "word", "quickly", width=200)
    positional = runs.within_a_minute(RunSpec("glosses", method, {"positional": True}))
    specs = [RunSpec("glosses", method, {"window": 2}, positional.tokens), positional]
    st.write(
        tr(
            "A position-specific model has separate weights for each position in the window (Ling et "
            "al., 2015), so a word *before* the centre word and the same word *after* it are different "
            "contexts. Both models here use a window of 2, on {corpus}.",
            corpus=plain(runs.training_corpus(positional).name),
        )
    )
    if url.get("corpus"):
        st.caption(
            tr(
                "These measures need a large English corpus, so this comparison always uses {corpus}.",
                corpus=plain(runs.corpus_label("glosses")),
            )
        )
    refs = [VectorsRef(str(spec)) for spec in specs]
    models = [ref.vectors() for ref in refs]
    get_run_manager().add_seen(str(positional))
    left, right = st.columns([3, 2], gap="medium")
    with left:
        _measures_table(
            models, runs.plan_for(runs.training_corpus(positional), method, positional.settings).has_kernel
        )
    for column, name, ref, vectors in zip(right.columns(2), NAMES, refs, models, strict=True):
        with column, section():
            ref.row(vectors, word)
            _neighbours_table(name, vectors, word)
