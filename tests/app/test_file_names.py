import re

import pytest

from embedui.widgets.exports import file_stem


@pytest.mark.parametrize(
    ("label", "stem"),
    [
        ("Skip-gram · austen-emma.txt · epochs 20, lr 0.05", "Skip-gram_austen-emma-txt_epochs-20-lr-0.05"),
        ("CBOW · 红楼梦（上）", "CBOW_红楼梦-上"),
        ("हिन्दी", "हिन्दी"),
        ('../a\\b:c*d?"e<f>|g. ', "a-b-c-d-e-f-g"),
    ],
)
def test_a_label_becomes_a_readable_stem(label, stem):
    assert file_stem(label) == stem


def test_awkward_labels_give_safe_stems_that_differ():
    labels = ["", "???", "🙂", "NUL", "com1", "汉" * 200 + " seed 1", "汉" * 200 + " seed 2"]
    stems = [file_stem(label) for label in labels]
    assert len(set(stems)) == len(labels) and not {"NUL", "com1"} & set(stems)
    assert all(re.fullmatch(r"\w[\w-]*", stem) and len(stem.encode()) < 200 for stem in stems)
