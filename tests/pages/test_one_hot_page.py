def test_only_dense_vectors_find_the_motel(visitor):
    first = visitor.open("one_hot", view="search").rows("ranking")[0]
    assert "motel" in first[0] and first[1:3] == ["0.000", "0.000"]
