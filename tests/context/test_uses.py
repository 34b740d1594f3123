"""Finding uses, drawing them, and telling their senses apart."""

import io
import zipfile

import numpy as np
import pytest

import embedcore as ec
from embedcore.context import clustering, occurrences, wsd
from embedcore.context.occurrences import Use, find_use
from embedcore.datasets import wordnet_senses
from embedcore.vectors.linalg import unit_rows
from tests.course_server import serving


@pytest.mark.parametrize(
    ("sentence", "word", "span"),
    [
        ("Banks bank.", "BANK", (6, 10)),
        ("embank bank2 bankers", "bank", None),
        ("the tide\nmill", "tide_mill", (4, 13)),
        ("I don’t", "don't", (2, 7)),
        ("is c++ (good)", "c++", (3, 6)),
        ("cafe\u0301", "cafe", None),
        ("青苹果汁", "苹果", (1, 3)),
        ("用iPhone打", "iphone", (1, 7)),
    ],
)
def test_a_use_is_the_first_whole_word(sentence, word, span):
    use = find_use(sentence, word)
    assert (use and (use.start, use.end)) == span


def test_a_shortened_use_keeps_its_word_and_cuts_between_words():
    use = find_use("alpha " * 99 + "Seal" + " omega" * 99, "seal").shortened(20)
    assert (use.sentence, use.word) == ("… alpha alpha alpha Seal omega omega omega …", "Seal")
    assert [find_use(text, text[:2]).closed().sentence for text in ("an ox", "an ox!", "苹果甜")] == [
        "an ox.",
        "an ox!",
        "苹果甜。",
    ]


def test_wordnets_examples_come_once_and_with_their_senses(glosses):
    examples = occurrences.labelled_examples("bank", wordnet_senses.senses("bank"))
    found = occurrences.sample_uses(glosses, "bank", 120, examples, are_glosses=True)
    senses = {use.sentence: use.sense for use in found}
    assert len(senses) == 120 and all(use.word.lower() == "bank" for use in found)
    assert senses["they pulled the canoe up on the bank."] == "bank.n.01"
    assert senses["he cashed a check at the bank."] == "depository_financial_institution.n.01"
    assert all(use.source.startswith("glosses, line") for use in found if not use.sense)


def test_a_sense_that_keeps_to_one_part_of_the_text_is_not_drowned():
    texts = [f"Apple pie {i}." for i in range(900)] + [
        f"Apple phone {i}." if i % 10 else "No." for i in range(10)
    ]
    corpus = ec.Corpus.from_texts(texts[:900] + ["Other words."] * 100 + texts[900:])
    found = occurrences.sample_uses(corpus, "apple", 40, [], are_glosses=False)
    assert sum("phone" in use.sentence for use in found) >= 3


def test_a_context_mean_leaves_out_the_word_and_what_lies_past_the_window():
    vectors = ec.Vectors(["bank", "river", "money"], [[9.0, 9.0], [2.0, 0.0], [0.0, 4.0]])
    far = "money " + "xx " * occurrences.WINDOW + "bank river"
    found = [find_use(text, "bank") for text in ("river Bank money", far, "a bank")]
    assert occurrences.context_means(vectors, found).tolist() == [[1, 2], [2, 0], [0, 0]]
    assert occurrences.word_rows(vectors, found).tolist() == [[9, 9]] * 3


def two_senses(count=30, dim=8):
    rng = np.random.default_rng(0)
    senses = np.arange(count) % 3 == 0
    rows = 3 + rng.normal(size=(count, dim)) / 5 + 2 * np.eye(dim)[senses.astype(int)]
    texts = np.where(senses, "the river bank", "the money bank").tolist()
    return rows, [find_use(text, "bank", sense=text.split()[1]) for text in texts]


def test_layers_share_a_scale_and_are_rotated_to_each_other():
    rows, _ = two_senses()
    turn = np.linalg.qr(np.random.default_rng(1).normal(size=(8, 8)))[0]
    steps = np.stack([np.ones_like(rows), 5 * rows @ turn, rows])
    picture = clustering.LayerProjection.of(steps)
    first, turned, last = picture.points(steps)
    assert not first.any() and picture.shares[0] == 0 and turned == pytest.approx(last, abs=1e-8)
    assert picture.shares[2] == pytest.approx(last.var(0).sum() / unit_rows(rows).var(0).sum())
    assert picture.points(steps[:, 4:5])[2, 0] == pytest.approx(last[4])


def test_groups_find_the_senses_and_their_words():
    rows, found = two_senses()
    groups = clustering.cluster_uses(rows, found)
    assert groups.of_use.tolist() == [use.sense == "river" for use in found]
    assert groups.words == [["money"], ["river"]] and groups.of_use[0] == 1
    members = unit_rows(rows[groups.typical[1]])
    distances = np.linalg.norm(members - members.mean(axis=0), axis=1)
    assert (np.diff(distances) >= 0).all() and len(clustering.cluster_uses(rows, found, 4).typical) == 4
    assert [len(clustering.cluster_uses(np.ones((30, 8)), found, count).typical) for count in (None, 3)] == [
        1,
        1,
    ]


def test_one_point_agrees_with_the_senses_just_as_chance_does():
    rows, found = two_senses()
    assert clustering.nearest_neighbour_accuracy(rows, found).right == 30
    tied = clustering.nearest_neighbour_accuracy(np.ones_like(rows), found)
    assert tied.right == pytest.approx(tied.by_chance) and tied.by_chance == pytest.approx((90 + 380) / 29)
    assert clustering.nearest_neighbour_accuracy(rows[:2], found[:2]) is None


def test_a_guess_never_sees_its_own_label():
    rows, found = two_senses(90)
    data, noise = {"bank": found}, np.random.default_rng(0).normal(size=(90, 200))
    assert wsd.cross_validate(data, rows).all() and wsd.cross_validate(data, noise).mean() < 0.75
    commonest = [use.sense == "money" for use in found]
    assert wsd.cross_validate(data, None).tolist() == commonest
    assert wsd.cross_validate(data, np.ones_like(rows)).tolist() == commonest


def test_the_tested_examples_can_be_taken_out_of_glosses(glosses):
    data, rest = wsd.wordnet_examples(), wsd.without_the_examples(glosses)
    senses = {use.sense for use in wsd.all_uses(data)}
    assert 450 < len(wsd.all_uses(data)) <= 500 and all(
        len({u.sense for u in own}) > 1 for own in data.values()
    )
    assert glosses.sentence_count - rest.sentence_count == len(senses)
    longest = max(wsd.all_uses(data), key=lambda use: len(use.sentence)).sentence
    assert len(glosses.concordance(longest)) == 1 and len(rest.concordance(longest)) == 0


def test_senseval_is_read_at_its_marked_word(monkeypatch, tmp_path):
    def instance(sense, before, head):
        words = "".join(f' <wf pos="NN">{word}</wf>' for word in before.split())
        return (
            f'<instance id="x"><answer instance="x" senseid="{sense}"/><context>{words}<s snum="1"/> '
            f'<wf pos=\'"\'>"</wf> <head> <wf pos="NN">{head}</wf></head> <wf pos=".">.</wf>'
            "</context></instance>"
        )

    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        text = instance("cord", "a line of &amp; nylon", "lines") + instance("phone", "far " * 50, "line")
        archive.writestr("senseval/line.pos", f"<corpus><lexelt>{text}</lexelt></corpus>")
    with serving({"senseval": packed.getvalue()}, monkeypatch, tmp_path):
        cord, phone = sorted(wsd.senseval("line")["line"], key=lambda use: use.sense)
        with pytest.raises(ec.InputError, match="lacks the files"):
            wsd.senseval("hard")
    assert cord == Use('a line of & nylon " lines .', 20, 25, "senseval", "cord")
    assert phone.sentence == "far " * 19 + '" line .'
