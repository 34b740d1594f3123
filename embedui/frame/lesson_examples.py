"""The lessons' examples in Chinese. `examples=zh` in an address chooses them, in either language."""

from embedui.frame import url

PARAMETER, CHINESE = "examples", "zh"
LESSON_PAGES = ("one_hot", "counts", "skipgram", "models")
COUNTERPARTS = {"banking": "banking_zh", "animals": "animals_zh", "glosses": "everyday_zh"}


def example(name: str) -> str:
    """The corpus or run that a lesson opens on, where in English it opens on `name`."""
    corpus, colon, rest = name.partition(":")
    if url.get(PARAMETER) != CHINESE or url.page() not in LESSON_PAGES:
        return name
    return COUNTERPARTS.get(corpus, corpus) + colon + rest
