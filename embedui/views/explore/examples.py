"""Each view's default words, filtered by the vocabulary so that any vectors have some.

An example is a few word lists, separated by "|". All are model-written.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from embedcore.counts.example_words import content_words
from embedcore.text.word_lists import quoted
from embedcore.vectors.queries import rank_analogy
from embedcore.vectors.vectors import Vectors
from embedui.widgets.pickers import split_words

Example = list[list[str]]
MAX_FALLBACK_WORDS, MIN_CONTENT_WORDS = 12, 4

ANALOGIES = (  # not translated
    "man | king | woman | queen",
    "cow | grass | horse | hay",
    "father | mother | brother | sister",
    "水果 | 吃 | 衣服 | 穿",
    "男人 | 父亲 | 女人 | 母亲",
    "爸爸 | 儿子 | 妈妈 | 女儿",
    "猫 | 鱼 | 狗 | 肉",
)
HARD_ANALOGIES = (  # not translated
    "france | paris | italy | rome",
    "hand | glove | foot | sock",
    "rules | rule | wears | wear",
    "owl | night | hawk | dawn",
    "茶 | 喝 | 米饭 | 吃",
    *ANALOGIES,
)
GROUPS = ("coffee tea wine violin milk", "苹果 橙子 香蕉 裤子 梨")  # not translated
AMBIGUOUS = ("bass", "seal", "bat", "spring", "pitch", "苹果")
OPPOSITES = (  # not translated
    "positive | favorable | negative",
    "good | fine | bad",
    "large | big | small",
    "hot | warm | cold",
    "rise | increase | fall",
    "好 | 不错 | 差",
)
AXES = (  # not translated
    "he man | she woman | poor poverty | rich wealth | king queen prince princess peasant beggar maid "
    "servant banker nurse soldier actress widow uncle aunt palace slum",
    "he his | she her | cottage hat | palace crown | king queen prince princess man woman boy girl father "
    "mother",
    "他 男人 | 她 女人 | 差 贵 | 好 便宜 | 父亲 母亲 儿子 女儿 医生 老板 经理 服务员 朋友 工作 生活 历史",
    "house ball | field barn | grass hay | tree nests | cat dog cow sheep horse owl hawk mouse child farmer",
    "家里 | 学校 教室 | 睡觉 | 吃 喝 | 猫 狗 孩子 老师 学生 妈妈 爸爸 米饭 面条 书",
)


def known_examples(examples: Sequence[str], vectors: Vectors) -> Iterator[Example]:
    """The examples with at least half of each list in the vocabulary, less their unknown words."""
    for start in examples:
        lists = [part.split() for part in start.split("|")]
        known = [[word for word in words if word in vectors] for words in lists]
        if all(2 * len(kept) >= len(words) for kept, words in zip(known, lists, strict=True)):
            yield known


def single_words(examples: Sequence[str], vectors: Vectors) -> list[list[str]]:
    """`known_examples`, for examples in which each list is one word."""
    return [[word for (word,) in start] for start in known_examples(examples, vectors)]


def fallback_words(vectors: Vectors, examples: Sequence[str], only_content: bool = False) -> list[str]:
    """Example words, then frequent ones: at least one, all typeable and with distinct directions."""
    known = [vectors.words[vectors.row(word)] for word in examples if word in vectors]
    frequent = content_words(vectors.words) if only_content else []
    frequent = frequent if len(frequent) >= MIN_CONTENT_WORDS else vectors.words
    words = [
        word
        for word in dict.fromkeys([*known, *frequent[: 4 * MAX_FALLBACK_WORDS]])
        if word == word.strip() and not re.search(r"[,，、\n]|^[+-]?$", word)
    ]
    if not words:
        return vectors.words[:1]
    cosines = vectors.cosine_table([vectors.row(word) for word in words])
    is_new = ~np.tril(cosines > 1 - 1e-5, -1).any(axis=1) & (cosines.diagonal() > 0)
    return [word for word, new in zip(words, is_new, strict=True) if new][:MAX_FALLBACK_WORDS] or words[:1]


def repeated(words: list[str], count: int) -> list[str]:
    return (words * count)[:count]


def failing_analogy(vectors: Vectors) -> list[str] | None:
    """The first hard analogy that the vectors get wrong, or else the first that they cover."""
    known = single_words(HARD_ANALOGIES, vectors)
    wrong = ([a, b, c, d] for a, b, c, d in known if rank_analogy(vectors, a, b, c).rank(d) != 1)
    return next(wrong, known[0] if known else None)


def as_typed(words: Sequence[str]) -> str:
    """A list for a text box, which `split_words` reads back. A comma keeps a lone phrase whole."""
    text = ", ".join(
        word if split_words(f"{word},") == [word] and word[0] != '"' else quoted(word) for word in words
    )
    return text + "," * (len(words) == 1 and split_words(text) != list(words))
