"""Two languages trained separately, and aligned by a rotation fitted to a dictionary."""

from functools import cache

import streamlit as st

from embedcore.errors import Unsuited
from embedcore.evaluation.alignment import TranslationTest
from embedcore.evaluation.benchmark_files import load_dictionary
from embedcore.evaluation.intervals import wilson
from embedcore.messages import msg
from embedcore.tasks.builtin import DICTIONARIES, PAIRS, dictionary_path
from embedcore.tasks.parallel import Parallel
from embedcore.tasks.settings import AlignSettings
from embedcore.text.corpus import Corpus
from embedcore.vectors.vectors import Vectors
from embedui.figures.colours import GRADIENT
from embedui.frame import url
from embedui.frame.awaiting import await_result
from embedui.frame.language import shown, tr
from embedui.frame.sections import section
from embedui.jobs.request import job
from embedui.queries.bilingual import fit_dictionary
from embedui.queries.tasks import fit_bilingual
from embedui.session import runs
from embedui.session.vectors_ref import VectorsRef
from embedui.views.bilingual import captions
from embedui.widgets import markup, uploads
from embedui.widgets.markup import long_table
from embedui.widgets.pickers import select_fitted, vector_options
from embedui.widgets.table_upload import ask_name

KIND = "dictionary"
MONOLINGUAL_SETTINGS = {"window": 10, "dim": 100}  # a wide window sees past the languages' word order
FROM_DATA, SHORTLIST = "data", 5
Dictionary = list[tuple[str, str]]


def show_dictionary(pairs: Parallel, settings: AlignSettings) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        lists = DICTIONARIES | uploads.stored_options(KIND, [url.get(KIND)])
        own = [name for name in lists if name not in DICTIONARIES]
        default = PAIRS[pairs.name].dictionary if pairs.name in PAIRS else next(iter(own), None)
        name = select_fitted(tr("Dictionary"), KIND, lists, default, 270)
        with st.popover(tr("Upload a dictionary"), icon=":material/upload:"):
            files = uploads.pick_files(
                tr("A word and its translation on each line"), uploads.picker_key(KIND)
            )
        ask_name(name, msg("Name this dictionary"))
        chosen = _pick_vectors()
        word = url.text(tr("Translate"), "asked", placeholder=tr("any word"), width=200)
    identity, dictionary = _dictionary(name, files)
    source, target = (ref.vectors() for ref in chosen) if chosen else _train_monolingual(pairs)
    trained = None if chosen else await_result(fit_bilingual(pairs, settings))
    joint = [trained.source, trained.target] if trained else []
    found = await_result(fit_dictionary(source, target, dictionary, joint, identity))
    left, right = st.columns(2, gap="large")
    with left:
        _precision_table(found)
        st.write(shown(captions.about_dictionary_scores(found)))
        st.caption(shown(captions.about_holding_out(found, len(dictionary))))
        if joint:
            st.caption(
                tr(
                    "For the rotation, each language's vectors were trained separately, by positive "
                    "pointwise mutual information and singular value decomposition (PPMI + SVD). Joint "
                    "training had the sentence pairs, and no dictionary. The two texts here are "
                    "translations of each other, which makes them easier to align than independent "
                    "texts."
                )
            )
    with right, section():
        if word:
            _translate(word, source, target, found)
        else:
            _translations_table(found)


def _pick_vectors() -> list[VectorsRef]:
    """Source and target vectors. Empty if the page's own data is to be trained."""
    with st.popover(tr("Other vectors")):
        st.caption(tr("Any two sets of dense vectors will do, such as two that you have imported."))
        others = vector_options([url.get("source"), url.get("target")])
        options = {FROM_DATA: msg("This page's data, each language trained separately"), **others}
        names = [
            select_fitted(label, name, options, width=380)
            for name, label in (
                ("source", tr("Source language's vectors")),
                ("target", tr("Target language's vectors")),
            )
        ]
    if names.count(FROM_DATA) == 1:
        raise Unsuited("Under Other vectors, choose vectors for both languages, or for neither.")
    return [VectorsRef(name) for name in names if name != FROM_DATA]


@cache
def _built_in(name: str) -> Dictionary:
    return load_dictionary(dictionary_path(name))


def _dictionary(name: str, uploaded: list[uploads.Received]) -> tuple[str, Dictionary]:
    """A content id, and the pairs. A readable upload is stored and selected."""
    if name in DICTIONARIES and not uploaded:
        return name, _built_in(name)
    files = uploaded or uploads.load_stored(name, KIND)[1]
    with uploads.released_if_refused(uploaded):
        dictionary = uploads.read(
            msg("Reading your dictionary"), lambda: load_dictionary(files[0].upload), files
        )
    if uploaded and (item := uploads.store(KIND, uploaded, rows=len(dictionary))):
        url.put(**{KIND: item.id})
        uploads.clear_picker(KIND)
        st.rerun()
    return files[0].digest, dictionary


@job(msg("Separating the languages"))
def _training_text(pairs: Parallel) -> list[Corpus]:
    return [
        side.select(pairs.train, language)
        for side, language in zip(pairs.sides, pairs.languages, strict=True)
    ]


def _train_monolingual(pairs: Parallel) -> list[Vectors]:
    """PPMI + SVD on each side of the training pairs, without words seen once if enough remain."""
    trained = []
    for text in await_result(_training_text(pairs)):
        least = max(
            text.vocabulary.default_min_count,
            2 if text.vocabulary.size_at(2) > MONOLINGUAL_SETTINGS["dim"] else 1,
        )
        trained.append(
            await_result(
                runs.run_request(runs.plan_for(text, "svd", MONOLINGUAL_SETTINGS | {"min_count": least}))
            )
        )
    return trained


def _precision_table(found: TranslationTest) -> None:
    methods = {tr("No rotation"): found.unaligned, tr("Rotation fitted to the dictionary"): found.aligned}
    methods |= {tr("Joint training"): found.joint} if found.joint else {}
    columns: dict[str, list[str]] = {tr("alignment method"): list(methods)}
    for among, heading in ((1, tr("top-1 accuracy (95% interval)")), (SHORTLIST, tr("top-5 accuracy"))):
        columns[heading] = []
        for answers in methods.values():
            right, total = int(answers.right(among).sum()), len(found.words)
            low, high = wilson(right, total)
            columns[heading].append(
                tr("{share:.0%} ({low:.0%} to {high:.0%})", share=right / total, low=low, high=high)
            )
    markup.table(
        columns, "precision", title=tr("Translation accuracy on held-out words"), colours={1: GRADIENT}
    )


def _translations_table(found: TranslationTest) -> None:
    methods = {tr("by rotation"): found.aligned} | (
        {tr("by joint training"): found.joint} if found.joint else {}
    )
    columns = {
        tr("held-out word"): found.words,
        tr("in the dictionary"): list(map(", ".join, found.translations)),
    }
    columns |= {name: answers.best for name, answers in methods.items()}
    wrong = {
        (i, name) for name, answers in methods.items() for i, rank in enumerate(answers.ranks) if rank > 1
    }
    title = tr("Translations of held-out words")
    long_table(columns, "held-out", title, lambda word: url.put(asked=word), height=370, marked=wrong)
    st.caption(
        tr("A shaded answer is not a translation that the dictionary lists. Click a row for more answers.")
    )


def _translate(word: str, source: Vectors, target: Vectors, found: TranslationTest) -> None:
    nearest = target.neighbours(source[word] @ found.rotation)
    markup.neighbour_table(nearest, "translations", title=tr("Translations of “{word}”", word=word))
    st.caption(
        tr(
            "This rotation is fitted to the whole dictionary, so a word in the dictionary is not "
            "a fair test of it."
        )
    )
    st.button(tr("Back to the held-out words"), on_click=url.put, kwargs={"asked": None})
