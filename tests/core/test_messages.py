"""Messages, and the source read for text that is not one. The page tests read the screen."""

import ast
import copy
import gettext
import io
import pickle
import re
import string

import numpy as np
import pytest
from babel.messages import Catalog, mofile

import embedcore as ec
from embedcore.errors import unknown_choice
from embedcore.messages import catalogue, msg, msg_n, option, sentences
from embedui.figures.numbers import amount, fixed, number
from embedui.frame.language import shown
from tools import messages

# What is never translated: the command's own output, and text for programmers.
NOT_FOR_VISITORS = {
    "ValueError",
    "TypeError",
    "KeyError",
    "AttributeError",
    "compile",
    "TypeVar",
    "Parameters",
    "info",
    "warning",
    "exception",
}
MARKUP = re.compile(r"<[^<>]*>|<[^<>]*$|^[^<>]*>|[\w-]+=\"[^\"]*\"?|\\(?!text\b)[A-Za-z]+|\bwv-[\w-]+|&\w+;")
SQL = re.compile(r"\s*(BEGIN|SELECT|INSERT|UPDATE|DELETE|PRAGMA)\b")
PROSE = re.compile(r"\b[A-Za-z]+,? [a-z]{2,}\b|^\W*[A-Z][a-z]{2,}\W*$")


@pytest.fixture(scope="module")
def chinese():
    catalog, compiled = Catalog("zh"), io.BytesIO()
    catalog.add(", ", "、")
    catalog.add("{first} {second}", "{first}{second}")
    catalog.add("Unknown {kind} {given!r}.", "未知的{kind}：{given!r}。")
    catalog.add("Choose from: {choices}.", "可选：{choices}。")
    catalog.add("corpus", "语料库")
    catalog.add(("{count:,} word", "{count:,} words"), ("{count:,} 个词",))
    mofile.write_mo(compiled, catalog)
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


def test_an_error_reads_as_english_and_translates_whole(chinese):
    error = unknown_choice(msg("corpus"), "{x}", ["corpus", "b"])
    assert str(error) == "Unknown corpus '{x}'. Choose from: corpus, b." and type(str(error)) is str
    for same in (error, pickle.loads(pickle.dumps(error)), copy.deepcopy(error)):
        assert same.message.translated(chinese) == "未知的语料库：'{x}'。可选：corpus、b。"


def test_an_error_carries_its_template_and_values():
    message = ec.InputError("{word!r} is too rare.", word="owl").message
    assert (message.template, message.values) == ("{word!r} is too rare.", {"word": "owl"})
    assert str(ec.InputError("braces {stay}")) == "braces {stay}"


def test_plurals_follow_the_language(chinese):
    one, many = (msg_n("{count:,} word", "{count:,} words", count) for count in (1, np.int64(2000)))
    assert (one, many, many.translated(chinese)) == ("1 word", "2,000 words", "2,000 个词")
    assert (sentences(), sentences(None, one, "", many)) == ("", "1 word 2,000 words")


def test_numbers_have_no_needless_exponent_and_zero_no_sign():
    assert msg("{a:.2f} {a:+.1%}", a=np.float32(-1e-5)) == "0.00 +0.0%"
    values = (35506.0, 2630.4, 100.0, 1.8549, 0.46512, 0.0001234, -0.0, 3e-9)
    assert " ".join(map(amount, values)) == "35,506 2,630 100 1.85 0.465 0.000123 0 3e-09"
    assert (fixed(-0.001, 2), number(-0.001, 2), number(123456.7, 1)) == ("0.00", "-1.0e-03", "123,456.7")


def called(node):
    return (
        getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        if isinstance(node, ast.Call)
        else None
    )


def is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def holds_words(node):
    """Whether the expression is English written in place."""
    if isinstance(node, ast.IfExp):
        return holds_words(node.body) or holds_words(node.orelse)
    if isinstance(node, ast.BinOp):
        return holds_words(node.left) or holds_words(node.right)
    if isinstance(node, ast.JoinedStr):
        return any(map(holds_words, node.values))
    return is_text(node) and bool(re.search("[a-z]{2}", MARKUP.sub("", node.value)))


def template_faults(call):
    templates = call.args[: len(messages.KEYWORDS[called(call)])]
    if any(isinstance(template, ast.JoinedStr | ast.BinOp | ast.IfExp) for template in templates):
        yield "its template is built from parts"
    if any(holds_words(keyword.value) for keyword in call.keywords):
        yield "one of its values is English"
    if templates and all(map(is_text, templates)) and all(keyword.arg for keyword in call.keywords):
        given, free = {keyword.arg for keyword in call.keywords}, {"count"} if len(templates) == 2 else set()
        if given or free:
            used = {field for t in templates for _, field, _, _ in string.Formatter().parse(t.value)}
            if used - {None} - free != given:
                yield "its placeholders are not its values"


def faults(node, lines):
    """Text that is data, not prose, ends its first or last line with `# not translated`."""
    ends = (getattr(node, "lineno", 0), getattr(node, "end_lineno", 0))
    is_block = isinstance(node, ast.FunctionDef | ast.ClassDef | ast.If | ast.For | ast.With)
    if isinstance(node, ast.keyword) and node.arg in ("loc", "textcoords", "textposition"):
        return  # a place in a chart
    if not is_block and any(end and "# not translated" in lines[end - 1] for end in ends):
        return
    is_log = (
        isinstance(node, ast.Call)
        and called(node) in NOT_FOR_VISITORS
        and "st." not in ast.unparse(node.func)
    )
    if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__":
        return
    if isinstance(node, ast.keyword) and node.arg == "shortcut":
        return
    if is_log or isinstance(node, ast.Assert) or (isinstance(node, ast.Expr) and is_text(node.value)):
        return
    children = [
        child
        for field, value in ast.iter_fields(node)
        if field not in ("annotation", "returns")
        for child in (value if isinstance(value, list) else [value])
        if isinstance(child, ast.AST)
    ]
    if called(node) in messages.KEYWORDS:
        yield from ((node.lineno, fault) for fault in template_faults(node))
        children = [child for child in children if not is_text(child)]
    if is_text(node) and not SQL.match(node.value) and PROSE.search(MARKUP.sub("", node.value)):
        yield node.lineno, f"{node.value[:50]!r} is not a message"
    for child in children:
        yield from faults(child, lines)


def faults_in(source):
    return [f"line {line}: {fault}" for line, fault in faults(ast.parse(source), source.splitlines())]


PACKAGE = messages.ROOT / "embedcore" / "__init__.py"  # it holds only names
SOURCES = [path for path in messages.sources() if path.parent.name != "cli" and path != PACKAGE]


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: path.relative_to(messages.ROOT).as_posix())
def test_all_prose_in_the_source_is_a_whole_message(path):
    assert not faults_in(path.read_text("utf-8"))


@pytest.mark.parametrize(
    "source",
    [
        'st.write("It fell")',
        'st.info(f"{n} words are left")',
        'st.button("Play")',
        'tr(f"It fell by {n}")',
        'tr("It is {how}", how="up" if up else "down")',
        'InputError("It is {n}", m=1)',
        'msg_n("{} word", "{} words", n)',
    ],
)
def test_the_source_check_finds_each_kind_of_fault(source):
    assert faults_in(source)


def test_the_catalogue_has_the_pages_the_errors_and_the_stops():
    catalog = messages.extract()
    places = {path.split("/")[0] for message in catalog for path, _ in message.locations}
    assert places >= {"embedcore", "embedui"}
    assert "Choose from: {choices}." in catalog and "Negative sampling" in catalog


def test_an_option_is_an_argument_in_python_and_a_control_on_a_page():
    advice = msg("Set {what}.", what=option("epochs", msg("Negative sampling")))
    error = ec.InputError(sentences(msg("It failed."), advice))
    assert str(error) == "It failed. Set the option epochs."
    assert shown(pickle.loads(pickle.dumps(error.message))) == "It failed. Set “Negative sampling”."
    assert "“负采样”" in error.message.translated(catalogue("zh"))
