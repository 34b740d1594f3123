"""The glossary's terms for collections of documents."""

from embedcore.messages import msg
from embedui.widgets.glossary.term import Term

TITLE = msg("Documents")
TERMS = (
    Term(
        msg(
            "document vector = One vector for a whole text: its word counts, their TF-IDF weights, the mean "
            "of its word vectors, or an encoder's output."
        )
    ),
    Term(
        msg(
            "near-duplicate = A document that repeats another, exactly or with small edits such as an added "
            "headline or a corrected word."
        )
    ),
    Term(
        msg(
            "keyness | distinctive word = How clearly a word is commoner in some documents than in the "
            "others. Here it is Dunning's log-likelihood ratio, from the observed counts O and the counts E "
            "that equal shares would give."
        ),
        "G^{2} = 2 Σ O ln(O / E)",  # not translated
    ),
)
