"""The glossary's terms for removing bias."""

from embedcore.messages import msg
from embedui.widgets.glossary.term import Term

TITLE = msg("Removing bias")
TERMS = (
    Term(
        msg(
            "definitional pair = Two words that differ only in the trait under study, such as she and he. "
            "Several such pairs give the bias direction."
        )
    ),
    Term(
        msg(
            "neutralise | neutralised | neutralising = To remove a word's projection on the bias direction "
            "g, and scale its vector back to length 1."
        ),
        "w ← (w − (w · g) g) / ‖w − (w · g) g‖",
    ),
    Term(
        msg(
            "equalise | equalised | equalising = To place the two words of a pair so that they differ only "
            "along the bias direction. Every neutralised word is then equally near to both."
        )
    ),
    Term(
        msg(
            "direct bias = How far a list of N words that should be neutral, such as occupations, lie along "
            "the bias direction g (Bolukbasi et al., 2016)."
        ),
        "Σ_{w} |cos(w, g)| / N",
    ),
)
