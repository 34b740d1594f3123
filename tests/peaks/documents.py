"""The jobs of the Documents page."""

import numpy as np

import embedcore as ec
from embedcore.documents.scoring import label_codes
from embedcore.resources.cost import NEGLIGIBLE
from embedui.jobs.job_queue import Job
from embedui.queries import documents


def cases(thorough):
    corpus = ec.load_corpus("glosses" if thorough else "definitions")
    words = corpus.vocabulary.words[:5000]
    dense = ec.Vectors(words, np.random.default_rng(0).normal(size=(len(words), 100)).astype(np.float32))

    def run(request):
        return request.run(Job(request.key, None, NEGLIGIBLE))

    collection = run(documents.read_collection(corpus))
    places, labels = np.arange(len(collection)), label_codes(collection, None)
    requests = {
        "reading": documents.read_collection(corpus),
        "copies": documents.find_copies(collection, 0.5),
        "description": documents.describe(collection, places, places[::2]),
        "subset": documents.make_subset(collection, places[1:], "subset"),
        "column": documents.add_column(collection, "side", places[::2], "a"),
    }
    sources = {"TF-IDF": "tfidf", "dense": dense} | ({"sparse": ec.train(corpus, "ppmi")} if thorough else {})
    for name, source in sources.items():
        requests[f"{name} vectors"] = request = documents.embed(collection, source)
        embedded = documents.Embedded(collection, source, run(request), name)
        run(clusters := documents.find_clusters(embedded, 12, 0))  # which loads scikit-learn
        requests[f"{name} clusters"] = clusters
        requests[f"{name} search"] = documents.search(embedded, "red wine")
        requests[f"{name} score"] = documents.score_labels([embedded], labels, 10)
    rows = np.arange(len(embedded.vectors))
    requests["scene"] = documents.draw_scene(embedded, embedded.vectors.compact[:, :2], rows)
    for name, request in requests.items():
        yield f"documents: {name}", request.estimate(), lambda request=request: run(request)
