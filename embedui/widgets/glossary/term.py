"""One entry of the glossary."""

import re
from dataclasses import dataclass

from embedui.frame.language import shown


@dataclass(frozen=True)
class Term:
    """`text` reads "name (ABBREVIATION) | another spelling = Definition.", and is one message, so that each
    language lists spellings of its own. In `formula`, _{…} is a subscript and ^{…} a superscript.
    """

    text: str
    formula: str = ""

    def entry(self) -> dict[str, object]:
        """What glossary.js needs, in the visitor's language. A translated name has the English beside it."""
        names, _, definition = shown(self.text).partition(" = ")
        name, english = names.split(" | ")[0], re.split(r" [|=(]", self.text)[0]
        return {
            "name": name if english.lower() in name.lower() else f"{name} · {english}",
            "spellings": [part.strip() for part in re.split(r"[|()（）]", names) if part.strip()],
            "definition": definition,
            "formula": self.formula,
        }
