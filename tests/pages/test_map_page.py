import embedcore as ec
from embedcore.vectors.origin import Origin
from embedui.work.shelf import Shelf


def test_the_map_marks_original_neighbours_and_explains_one_hot(visitor):
    (scene,) = visitor.open("map", vectors="animals:skipgram", word="owl").scenes
    assert scene["title"].startswith("UMAP") and scene["words"][scene["selected"]] == "owl"
    assert [scene["words"][i] for i in scene["neighbours"]] == [
        word for word, _ in ec.train(ec.load_corpus("animals")).neighbours("owl")
    ]
    assert "Trustworthiness" in visitor.text
    assert (
        len(visitor.open("map", scope="list", list="cat, dog, ship").scenes[0]["words"]) == 3
        and "so this is PCA" in visitor.text
    )
    assert "equally far" in visitor.open("map", vectors="glosses:onehot").errors


def test_imported_labels_colour_the_map(visitor):
    shelf, origin = Shelf(), Origin(metadata={"kind": ["bird", "bird", "tree"]})
    name = shelf.add_vectors(ec.Vectors(["owl", "hawk", "oak"], [[1, 0.1], [1, 0.2], [0, 1]], origin), "mine")
    visitor.app.session_state["shelf"] = shelf
    (scene,) = visitor.open("map", vectors=name, colour="label:kind").scenes
    assert ([text for _, text in scene["legend"]], scene["shades"]) == (["bird", "tree"], [0, 0, 1])
