"""The prose of a LaTeX source file."""

import re
from functools import cache
from typing import Any

from embedcore.io.decoding import TextFile
from embedcore.io.registry import CONTENT
from embedcore.io.signatures import UnreadableFile
from embedcore.io.source import require_memory_to_read
from embedcore.messages import msg
from embedcore.text.documents import Document, passages_at
from embedcore.text.formats import Content, TextFormat

START = re.compile(
    r"(?:\s*+%.*+\n)*+\s*+\\(?:documentclass|RequirePackage|pdfoutput|(?:chapter|section)\*?\{)"
)
# Commands whose arguments are no prose, by the arguments that they take.
DROPPED = {  # not translated
    "*[[{": "cite citep citet citealp citealt citeauthor citeyear parencite textcite autocite footcite "
    "nocite ref eqref pageref autoref cref Cref label url includegraphics input include bibliography "
    "bibliographystyle addbibresource usepackage documentclass vspace hspace pagestyle thispagestyle index "
    "color author date email thanks affiliation address",
    "{{": "setlength setcounter addtocounter",
    "{{{": "addcontentsline definecolor",
    "": "maketitle today",
}
HEADINGS = "title part chapter section subsection subsubsection paragraph caption"  # not translated
# Of these, only the last argument is prose.
WRAPPERS = {"{{": "href textcolor", "{": "texttt textsf textsc mbox"}  # not translated
UNSEEN = (  # not translated
    "tabular tabular* tabularx longtable tikzpicture lstlisting minted verbatim algorithmic thebibliography "
    "comment displaymath alignat alignat* flalign flalign*"
)
LAID_OUT = {"figure* table* wrapfigure": "[", "minipage subfigure multicols": "[{"}  # not translated


@cache
def _contexts() -> tuple[Any, Any]:
    """What pylatexenc knows of each command's arguments, and of its text."""
    from pylatexenc import latex2text, latexwalker, macrospec

    def last_argument(node: Any, l2tobj: Any) -> str:
        return l2tobj.nodelist_to_text(node.nodeargd.argnlist[-1:]) if node.nodeargd else ""

    def heading(node: Any, l2tobj: Any) -> str:
        return f"\n\n{last_argument(node, l2tobj)}\n\n"

    commands: list[tuple[str, str, Any]] = [(names, arguments, "") for arguments, names in DROPPED.items()]
    commands += [(HEADINGS, "*[{", heading), ("item", "[", "\n\n")]
    commands += [("footnote", "[{", lambda node, l2tobj: f" ({last_argument(node, l2tobj)})")]
    commands += [(names, arguments, last_argument) for arguments, names in WRAPPERS.items()]
    each = [(name, arguments, text) for names, arguments, text in commands for name in names.split()]
    syntax, texts = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    syntax.add_context_category(
        "prose",
        [macrospec.MacroSpec(name, arguments) for name, arguments, _ in each],
        [macrospec.EnvironmentSpec(name, own) for names, own in LAID_OUT.items() for name in names.split()],
        prepend=True,
    )
    texts.add_context_category(
        "prose",
        [latex2text.MacroTextSpec(name, text, discard=True) for name, _, text in each],
        [latex2text.EnvironmentTextSpec(name, discard=True) for name in UNSEEN.split()],
        prepend=True,
    )
    return syntax, texts


def _read(source: TextFile) -> Content:
    from pylatexenc.latex2text import LatexNodes2Text

    text = source.text
    require_memory_to_read(text.name, 150 * len(text.data))
    whole = "".join(text.pieces(len(text.data) + 1))
    body = re.split(r"(?m)^[^%\n]*?\\begin\{document\}", whole, maxsplit=1)[-1]
    body = re.split(r"(?m)(?<!%)(?<!% )\\end\{document\}", body, maxsplit=1)[0]
    syntax, texts = _contexts()
    try:
        prose = LatexNodes2Text(texts, math_mode="remove").latex_to_text(body, latex_context=syntax)
    except Exception as error:  # pylatexenc raises many kinds where a command lacks its arguments
        raise UnreadableFile(
            "{name} is LaTeX that could not be parsed. Use its PDF, or convert it to plain text with pandoc.",
            name=text.name,
        ) from error
    paragraphs = enumerate(filter(str.strip, re.split(r"\n\s*\n", prose)), 1)
    passages = [passage for number, own in paragraphs for passage in passages_at(own, "paragraph", number)]
    note = msg(
        "{name} was read as LaTeX. The preamble, commands, formulas, tables and citations were left out.",
        name=text.name,
    )
    return Content([Document(text.name, passages)], guess=note)


LATEX: TextFormat = TextFormat(
    label="LaTeX",
    suffixes=(".tex", ".ltx"),
    precedence=CONTENT + 56,
    sniff=lambda source: source.suffix in LATEX.suffixes or START.match(source.start) is not None,
    read=_read,
)
