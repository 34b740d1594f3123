"""Making sure that a chosen encoder is on this machine."""

import streamlit as st

from embedcore.context.loading import PRETRAINED_ENCODERS
from embedcore.context.occurrences import is_chinese
from embedcore.messages import msg, sentences
from embedcore.resources.limits import format_bytes
from embedui.frame.escaping import plain
from embedui.frame.language import shown, tr
from embedui.queries import encoders


def require_encoder(name: str, word: str) -> None:
    """Warns of a language mismatch, and describes a missing encoder before offering its download."""
    model = PRETRAINED_ENCODERS[name]
    if ("zh" if is_chinese(word) else "en") not in model.languages:
        st.warning(
            tr(
                "{name} was not trained on the language of “{word}”, so its vectors for it are unreliable.",
                name=plain(model.label),
                word=plain(word),
            )
        )
    if model.folder():
        return
    st.markdown(
        tr(
            "This view needs an encoder: a pretrained transformer that reads a whole sentence, and "
            "gives each word a contextual embedding, which depends on the words around it."
        )
    )
    facts = msg(
        "It comes from Hugging Face, as {repository}. Size: {size}. Licence: {licence}.",
        repository=model.repository,
        size=format_bytes(model.size),
        licence=model.licence,
    )
    st.caption(plain(shown(sentences(model.about, facts))))
    encoders.require_encoder(name)
