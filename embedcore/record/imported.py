"""What can be said of vectors that came without their corpus."""

import contextlib

from embedcore.errors import InputError
from embedcore.messages import msg, msg_n, sentences
from embedcore.methods import citations
from embedcore.record.facts import Facts
from embedcore.record.paragraph import paragraph
from embedcore.record.provenance import Provenance
from embedcore.text.download_list import DOWNLOADS
from embedcore.vectors.origin import ENCODER, FIRST_WORDS, INIT, Origin
from embedcore.vectors.vectors import Vectors


def about_imported(vectors: Vectors, name: str) -> str:
    origin = vectors.origin
    size: str = msg_n(
        "“{name}” has {count:,} vector of dimension {dim:,}.",
        "“{name}” has {count:,} vectors of dimension {dim:,}.",
        len(vectors),
        name=name,
        dim=vectors.dim,
    )
    if origin.settings.get(FIRST_WORDS):
        size = sentences(size, msg("Only that many of its file's first words were read."))
    elif INIT not in origin.settings:  # or its vocabulary and vectors are not those of one corpus
        # A saved run tells all but its corpus's size, unless it is of a task, or of another release.
        with contextlib.suppress(KeyError, InputError):
            facts = Facts.of(vectors, None)
            return sentences(size, paragraph(facts, origin.source, Provenance(), origin.preparation))
    return sentences(size, _about_origin(origin))


def _about_origin(origin: Origin) -> str:
    if origin.method == ENCODER:
        return msg("Each is the mean of a word's pieces in the input table of {model}.", model=origin.source)
    if origin.method != Origin().method:
        values = [
            f"{name} = {value}" for name, value in origin.settings.items() if name not in (FIRST_WORDS, INIT)
        ]
        return sentences(
            msg(
                "They were made by embedcore's “{method}” from “{source}”.",
                method=origin.method,
                source=origin.source,
            ),
            msg("The settings were {settings}.", settings=values) if values else None,
            msg("Training went on from earlier vectors.") if INIT in origin.settings else None,
        )
    for key, download in DOWNLOADS.items():
        if key.startswith("glove-") and origin.source in (key, download.file_name):
            return msg(
                "They were read from “{file}”, the pretrained GloVe vectors ({work}) from Wikipedia and "
                "Gigaword that gensim-data distributes. Licence: {licence}.",
                file=origin.source,
                work=citations.GLOVE,
                licence=download.licence,
            )
    if not origin.source:
        return msg("Their corpus, method and settings are not known.")
    return msg(
        "They were read from “{file}”, which does not record their corpus, method or settings.",
        file=origin.source,
    )
