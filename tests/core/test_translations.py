"""Every catalogue is whole, current and well formed. `python -m tools.messages` brings them up to date."""

import re
import string

import pytest
import regex
from markdown_it import MarkdownIt

from embedcore import messages as runtime
from embedui.frame.language import DEFAULT, NAMES
from tools import messages

MARKDOWN = MarkdownIt()
GLOSSARY = {
    r"word vectors?\b": "向量",
    r"\bcorp(us|ora)\b": "语料",
    r"\bvocabulary\b": "词汇表|未登录词",
    r"\bcentre word": "中心词",
    r"\b(outside|context) words?\b": "上下文词",
    r"\bwindow": "窗口",
    r"\bsynset": "同义词集",
    r"\bdot product": "点积",
    r"\bnegative sampling": "负采样",
    r"\bfine-tun": "微调",
    r"\bgradient descent": "梯度下降",
    r"one-hot": "独热|one-hot",
    r"softmax": "softmax",
    r"skip-gram": "skip-gram",
    r"wordnet": "wordnet",
}


@pytest.fixture(scope="module", params=messages.translations(), ids=lambda path: path.parts[-3])
def path(request):
    return request.param


@pytest.fixture(scope="module")
def pairs(path):
    """English, in its plural if it has one, and each form of its translation."""
    return [
        (message.id[-1], own) if message.pluralizable else (message.id, own)
        for message in messages.read(path)
        if message.id
        for own in (message.string if message.pluralizable else [message.string])
    ]


def test_each_language_on_offer_has_a_catalogue():
    assert {path.parts[-3] for path in messages.translations()} == set(NAMES) - {DEFAULT}
    assert runtime.msg("Negative sampling").translated(runtime.catalogue("zh")) == "负采样"


def test_no_translation_is_missing_or_stale(path, pairs):
    catalog = messages.read(path)
    assert {message.id for message in catalog} == {message.id for message in messages.extract()}
    assert not [english for english, own in pairs if not own]
    assert not [message.id for message in catalog if message.fuzzy]


def test_the_compiled_catalogue_is_current(path):
    def entries(catalogue):
        return {key: text for key, text in catalogue._catalog.items() if key}

    compiled = runtime.gettext.GNUTranslations(messages.io.BytesIO(messages.compiled(messages.read(path))))
    assert entries(runtime.catalogue(path.parts[-3])) == entries(compiled)


def placeholders(text):
    """LaTeX has braces of its own, and so must be the same as a whole."""
    formulas = sorted(re.findall(r"\$\$.*?\$\$|\$.*?\$", text, re.DOTALL))
    rest = re.sub(r"\$\$.*?\$\$|\$.*?\$", "", text, flags=re.DOTALL)
    return formulas, {field[1:] for field in string.Formatter().parse(rest) if field[1] is not None}


def test_placeholders_and_formulas_are_the_same(pairs):
    assert not [english for english, own in pairs if placeholders(english) != placeholders(own)]


def marks(text):
    """Its emphasis and colours, when every value is at its worst: quoted, and with letters on both sides."""
    filled = re.sub(r"\{[^{}]*\}", "“x”", re.sub(r"\$\$.*?\$\$|\$.*?\$", "x", text, flags=re.DOTALL))
    html = MARKDOWN.render(filled)
    return (
        html.count("<strong>"),
        html.count("<em>"),
        html.count("*"),
        sorted(re.findall(r":[a-z-]+\[", filled)),
    )


def test_punctuation_breaks_no_markdown(pairs):
    assert not [own for english, own in pairs if marks(english) != marks(own)]


def test_chinese_keeps_to_the_glossary_and_to_its_own_punctuation():
    catalog = messages.read(runtime.LOCALES / "zh" / "LC_MESSAGES" / "embedcore.po")
    faults = []
    for message in (message for message in catalog if message.id):
        english, own = (
            (message.id[-1], message.string[0]) if message.pluralizable else (message.id, message.string)
        )
        english = re.sub(r"\{.*?\}|^corpus |\bCorpus\b(?!$)|Word Vector Lab", "", english).lower()
        faults += [
            (term, own)
            for pattern, term in GLOSSARY.items()
            if re.search(pattern, english) and not re.search(term, own.lower())
        ]
        faults += [(mark, own) for mark in regex.findall(r"\p{Han}[,;?!]", own)]
    assert not faults, "\n".join(map(str, faults))


def test_a_control_that_a_message_names_has_that_label(pairs):
    labels, named = dict(pairs), r"(?i:under|choose|press|click|set|with) \*\*([A-Z][^*{]*)\*\*"
    controls = [(label, own) for english, own in pairs for label in re.findall(named, english)]
    assert len(controls) > 5
    assert not [(label, own) for label, own in controls if f"**{labels.get(label)}**" not in own]
