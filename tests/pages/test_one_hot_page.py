import math


def test_only_dense_vectors_find_the_motel(visitor):
    first = visitor.open("one_hot", view="search").rows("ranking")[0]
    assert "motel" in first[0] and first[1:3] == ["0.000", "0.000"]


def test_a_long_text_is_searched_whole_and_kept_out_of_the_link(visitor):
    documents = f"a quiet inn\n{'the cat sleeps ' * 500}in a hotel"
    visitor.open("one_hot", view="search", vectors="animals:svd").set(documents=documents)
    assert visitor.app.text_area[0].value == documents and "documents" not in visitor.query
    assert "too long to fit in the page's address" in visitor.text
    assert max(float(row[1]) for row in visitor.rows("ranking")) > 0
    visitor.set(query="inn")
    assert visitor.app.text_area[0].value == documents and "ranks first: “a quiet inn”" in visitor.text


def test_a_text_over_the_limit_is_refused_and_stays_in_its_box(visitor):
    visitor.open("one_hot", view="search", vectors="animals:svd").set(documents="cat " * 13_000)
    assert "52,000 characters, and the limit here is 50,000" in visitor.errors
    assert len(visitor.app.text_area[0].value) == 52_000


def test_words_beyond_the_room_are_announced(visitor):
    visitor.open("one_hot", words=" ".join(f"w{i}" for i in range(15)))
    assert "first 12 of these 15 words" in visitor.text


def test_the_tfidf_formula_on_screen_gives_the_score_on_screen(visitor):
    visitor.open(
        "one_hot", view="search", vectors="animals:svd", query="cat owl", documents="cat cat dog\ndog\ncow"
    )
    assert (
        r"(1 + \log_{10} \text{count}) \times \log_{10} \frac{N}{\mathrm{df}}" in visitor.app.latex[0].value
    )
    assert "N = 3" in visitor.text
    cat, dog = (1 + math.log10(2)) * math.log10(3 / 1), math.log10(3 / 2)  # owl is in no document
    scores = {row[0]: row[2] for row in visitor.rows("ranking")}
    assert scores["cat cat dog"] == f"{cat / math.hypot(cat, dog):.3f}"
