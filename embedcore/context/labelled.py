"""Uses whose senses people have labelled: WordNet's examples, and the Senseval data."""

import re
from collections import defaultdict

import numpy as np

from embedcore.context.uses import WORDNET, Use, find_use
from embedcore.errors import InputError, unknown_choice
from embedcore.files.archives import files_in
from embedcore.messages import msg
from embedcore.text import wordnet
from embedcore.text.corpus import Corpus
from embedcore.text.downloads import fetch

Labelled = dict[str, list[Use]]  # by word
DOWNLOAD = "senseval"
EXAMPLES_A_SENSE, SAMPLE, REACH = 3, 500, 20
LEACOCK_1998 = msg("Leacock, Chodorow and Miller (1998)")
SENSEVAL = {  # who labelled each word
    "line": msg("Leacock, Towell and Voorhees (1993)"),
    "interest": msg("Bruce and Wiebe (1994)"),
    "serve": LEACOCK_1998,
    "hard": LEACOCK_1998,
}


def wordnet_examples(most: int = SAMPLE) -> Labelled:
    """Words with two senses or more that each have three examples or more, up to `most` uses in all."""
    senses: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for number, entry in enumerate(wordnet.entries()):
        if len(examples := re.findall(r'"([^"]+)"', entry.gloss)) >= EXAMPLES_A_SENSE:
            tokens = [set(re.findall(r"[^\W_]+", text.lower())) for text in examples]
            for word in filter(str.isalpha, map(str.lower, entry.lemmas)):
                held = [text for text, own in zip(examples, tokens, strict=True) if word in own]
                if len(held) >= EXAMPLES_A_SENSE:
                    senses[word][str(number)] = held
    words = sorted(word for word in senses if len(senses[word]) > 1)
    chosen: Labelled = {}
    for word in np.random.default_rng(0).permutation(words).tolist():
        texts = [(text, sense) for sense, own in senses[word].items() for text in own]
        if len(texts) <= most:
            found = (find_use(text, word, WORDNET, sense) for text, sense in texts)
            chosen[word] = [use.closed() for use in found if use]
            most -= len(texts)
    return chosen


def without_the_examples(glosses: Corpus) -> Corpus:
    """Less those senses' lines, on which the examples of one sense stand side by side."""
    assert glosses.originals
    senses = [int(use.sense) for uses in wordnet_examples().values() for use in uses]
    kept = np.flatnonzero(~np.isin(glosses.originals.passages, senses))
    return glosses.select(kept, msg("{corpus} without the test texts", corpus=glosses.name))


def senseval(word: str, most: int = SAMPLE) -> Labelled:
    """A sample, the same every time, with 20 tokens on each side of the word."""
    from lxml import etree

    if word not in SENSEVAL:
        raise unknown_choice(msg("word"), word, SENSEVAL)
    path, uses = fetch(DOWNLOAD), []
    with files_in(path) as files:
        content = b"".join(file.read() for file in files if file.name.endswith(f"{word}.pos"))
    # One at a time: as a whole the files are not well-formed, and their tree is large.
    instances = re.findall(rb"<instance .*?</instance>", content, re.DOTALL)
    parser = etree.XMLParser(recover=True, encoding="latin1")
    for number in np.random.default_rng(0).permutation(len(instances))[:most].tolist():
        instance = etree.fromstring(instances[number], parser)
        tokens, head = list(instance.iter("wf")), instance.find(".//head/wf")
        if head is not None and head.text:
            texts, place = [token.text or "" for token in tokens], tokens.index(head)
            before = "".join(f"{text} " for text in texts[:place][-REACH:])
            sentence = before + " ".join(texts[place : place + REACH + 1])
            sense = instance.find("answer").get("senseid")
            uses.append(Use(sentence, len(before), len(before) + len(head.text), DOWNLOAD, sense))
    if not uses:
        raise InputError(
            "{path} lacks the files of {corpus}. Remove it, and it will be downloaded again.",
            path=path,
            corpus=DOWNLOAD,
        )
    return {word: uses}
