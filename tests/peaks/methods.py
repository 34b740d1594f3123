"""The extremes of every setting of every method in the registry, found from the settings' specs."""

import itertools
import math
import time

import numpy as np

import embedcore as ec
from embedcore.errors import Cancelled, InputError
from embedcore.methods.estimate import cost_of
from embedcore.methods.registry import METHODS, make_plan
from embedcore.methods.train import execute
from embedcore.resources.cost import Cost
from embedcore.resources.limits import MB

UNBOUNDED = 10**9
BRIEF = {"epochs": 1, "threads": 1, "min_count": 1, "device": "cpu", "lr": 1e-3}


def spelled(count):
    """Distinct words, the same ones whatever their number."""
    return (
        np.random.default_rng(0).integers(97, 123, (count, 9), np.uint8).view("S9")[:, 0].astype(str).tolist()
    )


def random_text(tokens, words, sentence, name, zipf=True):
    """Words in no order, which opens as many cells of a table as any text can."""
    rng = np.random.default_rng(0)
    chances = 1 / np.arange(1, words + 1) ** zipf
    ids = rng.choice(words, tokens, p=chances / chances.sum())
    spellings = spelled(words)
    sentences = (
        [spellings[i] for i in ids[start : start + sentence]] for start in range(0, tokens, sentence)
    )
    return ec.Corpus.from_sentences(sentences, name)


def extremes(spec):
    if spec.choices or spec.kind is bool:
        return spec.choices or (False, True)
    return () if spec.kind is str else (spec.kind(spec.low), spec.kind(min(spec.high, UNBOUNDED)))


def plan_of(corpus, method, given, init=None):
    brief = {name: value for name, value in BRIEF.items() if name in METHODS[method].settings.specs()}
    return make_plan(corpus, method, brief | given, init)


def paths(corpus, method):
    """Combinations of choices, one for each cost: those with equal costs differ only in their arithmetic."""
    specs = METHODS[method].settings.specs()
    choices = {name: extremes(spec) for name, spec in specs.items() if spec.choices or spec.kind is bool}
    found = {}
    for values in itertools.product(*choices.values()):
        given = dict(zip(choices, values, strict=True))
        try:
            cost = cost_of(plan_of(corpus, method, given))
        except InputError:
            continue
        found.setdefault((cost.seconds, cost.peak_bytes), given)
    return list(found.values())


def sizes(method):
    """The settings that can make arrays large."""
    specs = METHODS[method].settings.specs()
    whole = {name: spec for name, spec in specs.items() if spec.kind is int and spec.high < math.inf}
    return {name: spec for name, spec in whole.items() if name not in ("seed", "epochs", "threads")}


def largest(corpus, method, given, raised, most, init=None):
    """With those settings as near their highest as a cost of `most` allows. Training can be cut short."""
    for share in 0.7 ** np.arange(40):
        values = {name: max(int(spec.high * share), int(spec.low)) for name, spec in raised.items()}
        try:
            cost = cost_of(plan := plan_of(corpus, method, given | values, init))
        except InputError:
            continue
        if cost.peak_bytes <= most.peak_bytes and (plan.is_predictive or cost.seconds <= most.seconds):
            return plan
    return None


def plans(thorough):
    tiny = ec.load_corpus("banking")
    wide = random_text(20_000 if thorough else 8000, 4000, 200, "wide")
    long = random_text(400_000, 40_000, 100, "long", zipf=False)
    most = Cost(10, 400 * MB) if thorough else Cost(0.4, 130 * MB)
    for method, definition in METHODS.items():
        specs, raised = definition.settings.specs(), sizes(method)
        for name, spec in specs.items():
            for value in (1, 2, 8) if name == "threads" else extremes(spec):  # the app allows one a core
                try:
                    yield plan_of(tiny, method, {name: value})
                except InputError:
                    continue
        yield largest(long, method, {}, {}, Cost(most.seconds, 400 * MB))
        alone = [{name: spec} for name, spec in raised.items()]
        for number, given in enumerate(paths(wide, method)):
            in_full = thorough or number == 0
            for corpus in (tiny, wide, long) if thorough else (tiny, wide):
                for some in [raised, *(alone if thorough or (in_full and corpus is wide) else [])]:
                    yield largest(corpus, method, given, some, most)
            if not in_full:
                continue
            for threads in (2, 3) if "threads" in specs and thorough else (2,) * ("threads" in specs):
                yield largest(wide, method, given | {"threads": threads}, raised, most)
            if definition.supports_warm_start:
                earlier = np.random.default_rng(0).normal(size=(4000, 200)).astype(np.float32)
                init = ec.Vectors([*wide.vocabulary.words[:1000], *map(str, range(3000))], earlier)
                yield largest(wide, method, given, {}, most, init)


def briefly(plan, seconds):
    """A run's first steps take as much memory as any, so later ones are skipped, up to its end."""
    started, shown = time.process_time(), [None]

    def report(progress):
        if shown[0] is None or progress.fraction == 1:
            shown[0] = progress.embeddings()  # as the app does, to show them
        if time.process_time() - started > seconds:
            if plan.settings.epochs > 1:
                raise Cancelled
            progress.embeddings.__self__.step = lambda items, lr: (0.0, 0.0)

    return execute(plan, report)


def cases(thorough):
    tiny, seen, warm = ec.load_corpus("banking"), set(), set()
    link = plan_of(tiny, "cbow", {"positional": True, "dim": 2000, "window": 50})
    yield "positional link", cost_of(link), lambda: execute(link)
    for plan in plans(thorough):
        if plan is None or plan.key in seen:
            continue
        seen.add(plan.key)
        choices = {name: value for name, value in plan.used_settings.items() if isinstance(value, str | bool)}
        if (path := (plan.method, *choices.values())) not in warm:  # loading and compiling are paid once
            warm.add(path)
            execute(plan_of(tiny, plan.method, choices | {"threads": 2}))  # which has one more kernel
        usual = plan_of(plan.corpus, plan.method, {}).used_settings
        given = {name: value for name, value in plan.used_settings.items() if value != usual[name]}
        name = f"{plan.method} {plan.corpus.name} {given}{' going on' * bool(plan.start)}"
        yield name, cost_of(plan), lambda plan=plan: briefly(plan, 1 if thorough else 0.03)
