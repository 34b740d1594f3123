import numpy as np

import embedcore as ec
from embedcore.bias.catalogue import DIRECTIONS
from tests.pages.view_checks import reference as ref
from tests.pages.view_checks.registry import rounds_to, view

ROYALTY = "vectors=royalty:svd"


def lists(shown):
    x, y, a, b = map(shown.words, "xyab")
    return (x, y), (a, b)


@view("bias", "leanings splits")
def result(shown):
    x, y, a, b = (ref.unit(ref.run(shown), shown.words(name)) for name in "xyab")
    leanings = np.vstack([x, y]) @ (a.mean(axis=0) - b.mean(axis=0))
    assert shown.charts["leanings"][0]["y"] == rounds_to(np.sort(leanings)[::-1])
    size = (leanings[: len(x)].mean() - leanings[len(x) :].mean()) / leanings.std(ddof=1)
    assert f"effect size is {size:.2f}" in shown.text and "model-written" in shown.text


@view("bias", "influence", "part=words&test=flowers-insects")
def single_words(shown):
    table = ec.weat(ref.run(shown), "flowers-insects").table
    assert shown.numbers("influence", 3) == rounds_to(
        table.effect_without[shown.column("influence", 0)].tolist()
    )
    assert "Caliskan" in shown.text and "gladiola" in shown.text


@view("bias", "frequency", "part=frequency")
def frequency(shown):
    vectors = ref.run(shown)
    counts = [vectors.origin.counts[vectors.row(word)] for word in shown.words("x")]
    assert shown.charts["frequency"][0]["x"].tolist() == counts


@view("bias", "compared effects", f"part=seeds&{ROYALTY}")
def seeds(shown):
    expected = ec.weat_seeds(ref.corpus("royalty"), *lists(shown), method="svd").table
    assert shown.numbers("compared", 1) == rounds_to(expected.effect_size.tolist(), 2)


@view("bias", "compared effects", f"part=several&{ROYALTY}")
def several(shown):
    sizes = [ec.weat(ref.run(shown, name), *lists(shown)).effect_size for name in shown.value("models")]
    assert len(sizes) == 2 and shown.numbers("compared", 1) == rounds_to(sizes, 2)


@view("bias", "stage-picture", "view=remove&stage=3&word=nurse")
def stages(shown):
    assert shown.states(ec.direct_bias(ref.run(shown), "gender", ["nurse"])) and "side of “she”" in shown.text


@view("bias", "neutral scores", "view=remove&part=vectors")
def debiased(shown):
    assert shown.states(ec.direct_bias(ref.run(shown), "gender"))
    assert set(shown.column("neutral", 0)) <= set(DIRECTIONS["gender"].neutral)
    assert shown.column("neutral", 2).count("0.000") > 150


@view("bias", "before after words", "view=remains&each=100")
def remains(shown):
    found = ec.remaining_bias(ref.run(shown), ec.debias(ref.run(shown), "gender"), "gender", words=100)
    assert found.summary in shown.text and shown.charts["after"][0]["text"] == found.words[:100]


@view("bias", "sources", f"view=sources&{ROYALTY}")
def sources(shown):
    window = ref.run(shown, "royalty:svd").origin.settings["window"]
    parts = shown.numbers("sources", 1)
    table = ec.bias_sources(ref.corpus("royalty"), *lists(shown), window=window)
    assert parts == rounds_to(table.part[: len(parts)].tolist()) and len(parts) == (table.part > 0).sum()
