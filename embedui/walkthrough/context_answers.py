"""The kinds of answer about vectors in context."""

from embedcore.context.offered import OFFERED, offered_here
from embedcore.context.spread import cosines_of_pairs
from embedcore.context.uses import use_in
from embedcore.errors import unknown_choice
from embedcore.messages import msg
from embedui.queries import encoders, uses
from embedui.session import runs
from embedui.session.vectors_ref import VectorsRef

NO_ENCODER = msg("The answer needs the encoder. Download it on this page, and the answer will appear here.")


def _is_here(encoder: str) -> bool:
    if encoder not in offered_here():
        raise unknown_choice("encoder", encoder, offered_here())
    return OFFERED[encoder].folder() is not None


def senses_told(data: str = uses.EXAMPLES, vectors: str = runs.DEFAULT) -> str:
    model = uses.need_held_out_vectors(data, VectorsRef(vectors))
    return msg(
        "**{static:.0%}**, where always guessing the commonest sense gets {commonest:.0%}, and the mean of "
        "the context {context:.0%}.",
        static=uses.wsd_by_vectors(data, model, with_context=False).mean(),
        commonest=uses.need_wsd_correct(data, None).mean(),
        context=uses.wsd_by_vectors(data, model, with_context=True).mean(),
    )


def between_uses(word: str, corpus: str = "glosses", encoder: str = "distilbert", most: int = 120) -> str:
    if not _is_here(encoder):
        return NO_ENCODER
    found = uses.need_uses(corpus, word, most, corpus == "glosses")
    if len(found) < 2:
        return msg("The corpus has the word in fewer than two sentences.")
    cosines = cosines_of_pairs(encoders.need_layer_states(encoder, found).steps).mean(axis=1)
    return msg(
        "**{first:.2f}** in the input table, and **{last:.2f}** at the top.",
        first=cosines[0],
        last=cosines[-1],
    )


def in_two_sentences(word: str, first: str, second: str, encoder: str = "distilbert") -> str:
    if not _is_here(encoder):
        return NO_ENCODER
    reading = encoders.need_layer_states(encoder, [use_in(text, word) for text in (first, second)])
    return msg("**{cosine:.2f}** at the top layer.", cosine=cosines_of_pairs(reading.steps[-1])[0])


KINDS = (senses_told, between_uses, in_two_sentences)
