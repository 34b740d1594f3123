"""The lessons' examples in Chinese. `examples=zh` in an address chooses them, in either language."""

from embedcore.workspace.run_spec import corpus_id_of
from embedui.frame import url
from embedui.frame.navigation import PAGES

PARAMETER, CHINESE = "examples", "zh"
COUNTERPARTS = {"banking": "banking_zh", "animals": "animals_zh", "glosses": "everyday_zh"}


def on_lesson_page() -> bool:
    return url.page() in PAGES and PAGES[url.page()].is_lesson


def example(name: str) -> str:
    """The corpus or run that a lesson opens on, where in English it opens on `name`."""
    corpus = corpus_id_of(name)
    if url.get(PARAMETER) != CHINESE or not on_lesson_page():
        return name
    return COUNTERPARTS.get(corpus, corpus) + name.removeprefix(corpus)
