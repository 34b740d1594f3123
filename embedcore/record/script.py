"""The Python that repeats a run. Users' text goes into it only as string literals."""

import json
import textwrap
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from embedcore.datasets.catalogue import CATALOGUE
from embedcore.record.metadata import RunMetadata
from embedcore.record.provenance import Provenance
from embedcore.text.corpus import Corpus
from embedcore.text.preparation import DEFAULT_PREPARATION, Preparation
from embedcore.text.word_lists import LANGUAGES, stop_words_of

WIDTH = 88
INDENT = "    "
DOCUMENTS_FILE = "documents.json"
PASTED_FILE, TOKENS_FILE, VECTORS_FILE = "pasted-text.txt", "sentences.json", "vectors.safetensors"
EARLIER_FILE = "earlier.safetensors"
SIDES = ("first", "second")
LOAD_EARLIER = (
    "# The vectors that this run went on from, downloaded as a saved run.\n"  # not translated
    f'earlier = ec.load_vectors("{EARLIER_FILE}")'
)
IMPORT = "import embedcore as ec"  # not translated
WITH_PATH = f"from pathlib import Path\n\n{IMPORT}"  # not translated


class Attachment(NamedTuple):
    """A file that the script reads, and that its user does not have."""

    name: str
    content: Callable[[], bytes]
    size: float  # at most about so many bytes
    source: str  # what it is made from: a corpus's text digest, or the id of vectors


class Script(NamedTuple):
    python: str
    attachment: Attachment | None = None


class _Code(str):
    """An expression, not a string to be quoted."""


def _literal(value: Any) -> str:
    if isinstance(value, _Code):
        return value
    if isinstance(value, str):
        written = repr(str(value))
        return written if '"' in value or "'" in value else f'"{written[1:-1]}"'
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_literal(name)}: {_literal(own)}" for name, own in value.items()) + "}"
    if not isinstance(value, list):
        return repr(value)
    items = list(map(_literal, value))
    if len(flat := ", ".join(items)) < WIDTH - 20:
        return f"[{flat}]"
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(item) > WIDTH - 10:
            lines.append("")
        lines[-1] += f"{item}, "
    return "[\n" + "".join(f"{INDENT}{line.rstrip()}\n" for line in lines) + "]"


def _call(start: str, *arguments: Any, **options: Any) -> str:
    parts = [*map(_literal, arguments), *(f"{name}={_literal(value)}" for name, value in options.items())]
    flat = f"{start}({', '.join(parts)})"
    if len(flat) <= WIDTH and "\n" not in flat:
        return flat
    return f"{start}(\n" + textwrap.indent("".join(f"{part},\n" for part in parts), INDENT) + ")"


def _options(preparation: Preparation) -> dict[str, Any]:
    """The options of preparation that differ from the defaults."""
    code = next((code for code in LANGUAGES if stop_words_of(code) == preparation.stop_words), None)
    options = {
        "lowercase": preparation.lowercase,
        "split": preparation.split,
        "stop_words": code or sorted(preparation.stop_words),
        "dictionary": list(preparation.dictionary),
        "phrases": preparation.phrases,
    }
    return {
        name: value
        for name, value in options.items()
        if getattr(preparation, name) != getattr(DEFAULT_PREPARATION, name)
    }


def paths_of(files: list[str]) -> list[str]:
    """Where the script looks for each. Files of one name cannot share a folder."""
    paths, seen, uses = [], Counter[str](), Counter(files)
    for name in files:
        seen[name] += 1
        if uses[name] > 1:
            paths.append(f"{seen[name]}/{name}")
        else:
            paths.append(f"./{name}" if name in CATALOGUE or name.startswith("~") else name)
    return paths


def _table_steps(provenance: Provenance) -> str:
    calls = [
        _call("corpus = corpus.part", step.by, step.values)
        if step.by
        else _call("corpus = corpus.with_types", _Code(repr(step.types)), step.date_column)
        for step in provenance.steps
    ]
    return "".join(f"\n{call}" for call in calls)


def _from_files(provenance: Provenance, options: Mapping[str, Any]) -> Script:
    paths = paths_of(provenance.files)
    chosen = {"column": provenance.column, "encoding": provenance.encoding, "metadata": provenance.metadata}
    given = {name: value for name, value in chosen.items() if value is not None}
    note = "# Run this in the folder that holds the text, or change the paths."  # not translated
    if len(set(provenance.files)) < len(paths):
        note += "\n# Files that share a name go into folders 1, 2, ..., in their order."  # not translated
    call = _call("corpus = ec.load_corpus", paths[0] if len(paths) == 1 else paths, **given, **options)
    return Script(f"{IMPORT}\n\n{note}\n{call}{_table_steps(provenance)}")


def _pasted(corpus: Corpus) -> bytes:
    assert corpus.originals
    return "".join(passage.text for _, passage in corpus.originals.archive.passages()).encode(
        errors="replace"
    )


def _from_pasted(corpus: Corpus, options: Mapping[str, Any]) -> Script:
    # As a file it might be taken for a table or a web page. And from_texts would take all of it for one row.
    texts = 'text.split("\\n")' if options.get("split") == "rows" else "[text]"
    lines = [
        f'{WITH_PATH}\n\ntext = Path("{PASTED_FILE}").read_text("utf-8")',
        _call("corpus = ec.Corpus.from_texts", _Code(texts), **options),
    ]
    return Script("\n".join(lines), corpus_file(corpus, PASTED_FILE))


def _from_tokens(corpus: Corpus) -> Script:
    """For a corpus whose source is not known."""
    lines = [
        f"import json\n{WITH_PATH}\n",  # not translated
        f'sentences = json.loads(Path("{TOKENS_FILE}").read_bytes())',
        "corpus = ec.Corpus.from_sentences(sentences)",
    ]
    if has_table := corpus.originals is not None and corpus.originals.archive.document_count > 1:
        assert corpus.originals
        header = corpus.originals.archive.header
        lines = [
            f"import json\nimport pandas as pd\n{WITH_PATH}\n",  # not translated
            f'frame = pd.DataFrame(json.loads(Path("{DOCUMENTS_FILE}").read_bytes()))',
            'corpus = ec.Corpus.from_frame(frame, frame.columns[-1], lowercase=False, split="spaces")',
        ]  # not translated
        if header.types or header.date:
            lines.append(_call("corpus = corpus.with_types", _Code(repr(header.types)), header.date))
    if corpus.preparation and corpus.preparation.found:
        lines.append(
            "# Its phrases are numbered anew, so the vectors will not be identical."
        )  # not translated
    return Script("\n".join(lines), corpus_file(corpus, DOCUMENTS_FILE if has_table else TOKENS_FILE))


def corpus_file(corpus: Corpus, name: str) -> Attachment:
    """The corpus's pasted text, its tokens or its documents as a file, depending on `name`."""
    if name.endswith(PASTED_FILE) and corpus.originals:
        return Attachment(name, partial(_pasted, corpus), corpus.nbytes, corpus.text_digest)
    escaped = 3 * corpus.spelled_bytes  # JSON spells out what is not ASCII
    size = escaped + 3 * corpus.token_count + 30 * corpus.sentence_count
    if name.endswith(DOCUMENTS_FILE) and corpus.originals:
        size += 6 * corpus.originals.archive.table_bytes + 200 * corpus.originals.archive.document_count
        return Attachment(name, partial(_documents, corpus), size, corpus.text_digest)
    return Attachment(name, partial(_tokens, corpus), size, corpus.text_digest)


def _tokens(corpus: Corpus) -> bytes:
    return b"[%s]" % b", ".join(json.dumps(sentence).encode() for sentence in corpus.sentences())


def _documents(corpus: Corpus) -> bytes:
    """Its table by column. The last has each document's tokens, a sentence on each line."""
    assert corpus.originals
    lines: dict[int, list[str]] = {row: [] for row in corpus.originals.rows().tolist()}
    for row, words in zip(corpus.sentence_documents.tolist(), corpus.sentences(), strict=True):
        lines[row].append(" ".join(words))
    columns = corpus.originals.archive.table.columns
    table = {name: own.cells.iloc[own.codes[list(lines)]].tolist() for name, own in columns.items()}
    tokens = "tokens" + "_" * max(map(len, table), default=0) * ("tokens" in table)
    return json.dumps(table | {tokens: list(map("\n".join, lines.values()))}).encode()


def _reading(provenance: Provenance, corpus: Corpus | None) -> Script:
    """It ends with the variable `corpus`."""
    options = _options(corpus.preparation) if corpus and corpus.preparation else {}
    if provenance.catalogue:
        call = _call("corpus = ec.load_corpus", provenance.catalogue, **options)
        return Script(f"{IMPORT}\n\n{call}{_table_steps(provenance)}")
    if provenance.files:
        return _from_files(provenance, options)
    assert corpus
    return _from_pasted(corpus, options) if provenance.is_pasted else _from_tokens(corpus)


def contrast_script(
    texts: Sequence[tuple[Provenance, Corpus]], by: str, values: Sequence[list[str]], **settings: Any
) -> tuple[str, list[Attachment]]:
    """The script for a contrast of two corpora, or of one that is split `by` a column into `values`."""
    imports: dict[str, None] = {}
    lines, attachments = [], []
    for side, text in zip(SIDES, texts, strict=False):
        python, attached = _reading(*text)
        head, _, body = python.partition(f"{IMPORT}\n\n")
        imports |= dict.fromkeys(filter(None, head.splitlines()))
        if attached:
            attachments.append(attached._replace(name=f"{side}-{attached.name}" if not by else attached.name))
            body = body.replace(attached.name, attachments[-1].name, 1)
        lines += [body] if by else [body, f"{side} = corpus"]  # not translated
    lines += [_call(f"{side} = corpus.part", by, own) for side, own in zip(SIDES, values, strict=False)]
    lines += [_call("result = ec.contrast", *map(_Code, SIDES), **settings), "print(result.table)\n"]
    head = "\n".join([*sorted(imports, reverse=True), *[""] * bool(imports), IMPORT])
    return "\n".join([head, "", *lines]), attachments


def analysis_script(
    provenance: Provenance, corpus: Corpus, function: str, *arguments: Any, **options: Any
) -> Script:
    """The script for a public function of one corpus, whose result has a table."""
    start = _reading(provenance, corpus)
    call = _call(f"result = ec.{function}", _Code("corpus"), *arguments, **options)  # not translated
    return start._replace(python="\n".join([start.python, call, "print(result.table)\n"]))


def script(facts: RunMetadata, provenance: Provenance, corpus: Corpus | None) -> Script:
    """`corpus` is None for one of the catalogue's, prepared as usual."""
    start = _reading(provenance, corpus)
    assert facts.text
    init = {"init": _Code("earlier")} if facts.goes_on else {}
    lines = [
        start.python,
        f'assert corpus.token_count == {facts.text.tokens}, "not the same text"',  # not translated
        *([f"corpus = corpus.subset({facts.text.used_tokens})"] if facts.text.is_subset else []),
        *([LOAD_EARLIER] if facts.goes_on else []),
        _call("vectors = ec.train", _Code("corpus"), facts.method, **init, **facts.effective),
        "print(vectors)\n",
    ]
    return start._replace(python="\n".join(lines))


def loading_script(vectors: Attachment) -> Script:
    """The script for imported vectors, which can only be loaded again."""
    python = f'{IMPORT}\n\nvectors = ec.load_vectors("{vectors.name}")\nprint(vectors)\n'
    return Script(python, vectors)


def analysis_call(function: str, variables: Sequence[str], result: str = "result", **options: Any) -> str:
    """Lines to follow a script that has defined those variables. Options that are None are left out."""
    given = {name: value for name, value in options.items() if value is not None}
    return f"\n{_call(f'{result} = ec.{function}', *map(_Code, variables), **given)}\nprint({result})\n"


def comparison_script(names: Sequence[str], **options: Any) -> str:
    """The script for one association test on several sets of vectors."""
    note = "# Download each set of vectors as a saved run, under these names."  # not translated
    loads = (
        _call(
            f"models[{_literal(name)}] = ec.load_vectors", f"vectors-{number}.safetensors"
        )  # not translated
        for number, name in enumerate(names, 1)
    )
    lines = [IMPORT, "", note, "models = {}", *loads]  # not translated
    return "\n".join(lines) + analysis_call("compare_weat", ["models"], **options)
