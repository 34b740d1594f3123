"""The kinds of answer that a stop can ask for. Each is computed when it is shown, and returns Markdown."""

from collections.abc import Callable, Sequence

import numpy as np

from embedcore.errors import unknown_choice
from embedcore.evaluation import intrinsic
from embedcore.tasks.settings import AlignSettings
from embedcore.tasks.translation import translate
from embedcore.text import lexicon
from embedcore.text.concordance import positions_of
from embedcore.trace.lesson import LessonSettings
from embedcore.trace.objective import log_probabilities
from embedui.frame.literal import plain, quoted
from embedui.widgets.scores import score_text
from embedui.widgets.task_data import need_pairs, need_task
from embedui.work import runs
from embedui.work.choices import Choice
from embedui.work.lessons import cached_lesson
from embedui.work.pretrained import need_start
from embedui.work.scores import need_pair_score
from embedui.work.tasks import (
    need_alignment,
    need_extrinsic,
)
from embedui.work.waiting import compute


def _listed(found: Sequence[tuple[str, float]]) -> str:
    return ", ".join(f"**{plain(word)}** ({cosine:.2f})" for word, cosine in found) or "None: every word ties"


def senses(word: str) -> str:
    return f"{quoted(word)} has **{len(compute('Opening WordNet', lexicon.senses, word))}** senses."


def count(word: str, corpus: str = "glosses") -> str:
    return (
        f"{quoted(word)}, which occurs **{len(positions_of(runs.need_corpus(corpus), word)):,}** times in "
        f"{corpus}."
    )


def neighbours(word: str, vectors: str = runs.DEFAULT, k: int = 5) -> str:
    return f"{_listed(Choice(vectors).vectors().neighbours(word, k))}."


def analogy(words: Sequence[str], vectors: str = runs.DEFAULT) -> str:
    a, b, c = words
    return f"{_listed(Choice(vectors).vectors().analogy(a, b, c, 3))}."


def cosine(words: Sequence[str], vectors: Sequence[str] = (runs.DEFAULT,)) -> str:
    choices = map(Choice, vectors)
    return "; ".join(f"{plain(c.label)}: **{c.vectors().similarity(*words):.2f}**" for c in choices) + "."


def nearer(word: str, to: Sequence[str], vectors: str = runs.DEFAULT) -> str:
    model = Choice(vectors).vectors()
    cosines = [(other, model.similarity(word, other)) for other in to]
    return f"By cosine: {_listed(sorted(cosines, key=lambda item: -item[1]))}."


def score(vectors: Sequence[str], benchmark: str = "wordsim353") -> str:
    if benchmark not in intrinsic.SIMILARITY_SETS:
        raise unknown_choice("benchmark", benchmark, intrinsic.SIMILARITY_SETS)
    models, pairs = (
        {Choice(name): Choice(name).vectors() for name in vectors},
        intrinsic.builtin_pairs(benchmark),
    )
    scores = {
        choice: need_pair_score(model, pairs, list(models.values())) for choice, model in models.items()
    }
    return (
        "; ".join(f"{plain(choice.label)}: **{score_text(result)}**" for choice, result in scores.items())
        + "."
    )


def first_update(show: str, corpus: str = "banking", negatives: int = 0) -> str:
    lesson, _ = cached_lesson(runs.need_corpus(corpus), LessonSettings(negatives=negatives))
    update, size = lesson.update(0), len(lesson.words)
    chance = np.exp(log_probabilities(update.v, update.before.U)[update.o])
    texts = {
        "probability": f"**{chance:.1%}**, where a blind guess gives {1 / size:.1%}.",
        "loss": f"From **{update.trace.loss:.3f}** to **{update.retraced().loss:.3f}**.",
        "rows": f"**{int(update.trace.grad_U.any(axis=1).sum())}** of the {size}.",
    }
    if show not in texts:
        raise unknown_choice("show", show, texts)
    return texts[show]


def objective(epochs: int, corpus: str = "banking") -> str:
    lesson, goal = cached_lesson(runs.need_corpus(corpus), LessonSettings())
    start, end = (goal.value(lesson.update(done * len(lesson.pairs)).before) for done in (0, epochs))
    return (
        f"It goes from {start:.2f} to **{end:.2f}**. No model can get below **{goal.floor:.2f}** on this "
        "text."
    )


def translation(word: str, data: str = "reviews_de") -> str:
    alignment = need_alignment(need_pairs(data), AlignSettings())
    return f"{_listed(translate(word, alignment.source, alignment.target, 3))}."


def transfer(examples: int, data: str = "topic", vectors: str = runs.DEFAULT) -> str:
    task = need_task(data)
    start = need_start(Choice(vectors), task, unseen=True)
    result = need_extrinsic("Training from each start", start, task, examples)
    frozen, random = (result.mean(name, result.sizes[0]) for name in ("frozen", "random"))
    return f"**{frozen:.0%}** against **{random:.0%}**: {100 * (frozen - random):.0f} points."


KINDS: dict[str, Callable[..., str]] = {
    kind.__name__: kind
    for kind in (
        senses,
        count,
        neighbours,
        analogy,
        cosine,
        nearer,
        score,
        first_update,
        objective,
        translation,
        transfer,
    )
}
