import pytest

from tests.pages.test_workspace import add_text, train


@pytest.mark.parametrize("is_continued", [False, True])
def test_starting_vectors_have_not_read_a_table_s_held_out_texts(visitor, is_continued):
    rows = [(f"The {kind} saw item{i}{kind}.", kind) for i in range(20) for kind in ("cat", "dog")]
    start = train(visitor, add_text(visitor, text="\n".join(text for text, _ in rows)), epochs=1)
    start = train(visitor, "animals", init=start, epochs=1) if is_continued else start
    visitor.open("tasks", data="own", start=start, epochs=1)
    visitor.upload("pets.csv", "text,label\n" + "".join(f"{text},{kind}\n" for text, kind in rows))
    for unseen in (True, False):
        visitor.set(unseen=unseen).click("keep-classifier")
    kept = (vectors.words for _, vectors in visitor.session.vectors.values())
    assert sorted(sum(word.startswith("item") for word in words) for words in kept) == [28, 40]
