import pytest

from embedui.frame.navigation import PAGES

VIEWS = {
    "wordnet": [
        "view=people",
        *(f"view=failings&failing={name}" for name in ("nuance", "new", "subjective", "upkeep", "graded")),
    ],
    "one_hot": ["view=search", "view=lookup"],
    "counts": [
        "view=fill",
        "view=assignment",
        "view=fill&corpus=glosses&windows=5&weighting=harmonic",
        "corpus=chinese&hide=1",
        *(
            f"view=weigh&stage={stage}&corpus={corpus}"
            for stage in ("raw", "tfidf", "pmi", "ppmi", "svd")
            for corpus in ("glosses", "banking")
        ),
    ],
    "skipgram": [
        f"view={view}&loss={loss}"
        for view in ("objective", "batch", "check", "converge", "homework")
        for loss in ("softmax", "negative")
    ],
    "models": [
        "view=corrupt",
        "view=subwords&run=royalty:fasttext",
        "view=subwords&run=chinese:fasttext&apart=老学生",
        "view=subwords&part=unseen&run=royalty:fasttext&unseen=king",
        *(f"view=subwords&part=update&stage={stage}" for stage in (1, 2, 9, 10)),
        "view=corrupt&corpus=chinese",
        "view=glove&corpus=chinese",
        *(f"view=glove&part={part}&corpus=animals" for part in ("weights", "update", "fit")),
        "view=tree&corpus=chinese",
        "view=tree&part=update&family=cbow&stage=5",
        *(
            f"view=update&model={model}&stage={stage}&centre={centre}"
            for model, stages in (("skipgram", [1, 9]), ("cbow", range(1, 10)), ("cw", range(1, 6)))
            for stage in stages
            for centre in (0, 4)
        ),
    ],
    "train": [
        "view=corpus",
        "view=own",
        "run=animals:count",
        "run=animals:mangled",
        "run=chinese:cbow&snapshot=2",
        *(f"method={method}" for method in ("onehot", "svd", "cbow", "cw")),
        "corpus=animals&method=glove&run=animals:glove",
        "corpus=animals&loss=hierarchical&run=animals:skipgram:loss=hierarchical",
    ],
    "map": [
        "view=seeds&count=200",
        "view=film",
        "dims=3&method=pca",
        "method=tsne&count=100",
        "scope=list",
        "scope=around&vectors=glosses:ppmi",
        *(
            f"method=pca&colour={colour}"
            for colour in ("frequency", "category", "similarity", "kept", "none")
        ),
    ],
    "explore": [
        "view=search",
        *(f"view={view}" for view in ("neighbours", "sum", "odd", "axes")),
        "rule=3cosmul&allow=1",
        "vectors=glosses:ppmi",
        "vectors=chinese:skipgram",
        *(f"view=guided&start={start}" for start in ("senses", "antonym", "fails", "bias")),
    ],
    "compare": [
        *(f"view={view}" for view in ("neighbours", "maps&count=200", "scorecard", "one_idea")),
        "corpus=animals&view=one_idea&learner=glove&pmi=1",
        *(f"corpus=chinese&view={view}" for view in ("columns", "neighbours", "maps", "scorecard")),
    ],
    "contrast": [
        "view=word",
        "corpus=animals&other=royalty&view=word&word=cat",
        "corpus=animals&view=periods",
        "corpus=chinese&view=periods&measure=axis&groups=2",
        "view=vectors&turned=chinese:svd&onto=chinese:skipgram",
    ],
    "context": ["by=word&colour=senses", "corpus=everyday_zh"],
    "evaluate": [
        "view=task&task=reviews&examples=50",
        "view=pairs",
        "view=analogies&rule=3cosmul",
        "models=glosses:onehot|animals:skipgram&common=0",
        "view=analogies&models=animals:skipgram",
    ],
    "files": ["view=vectors"],
}
MANGLED = ["-1", "1e999", "nan", "<b>x</b>", "glosses:skipgram:dim=-4", ""]


def parameters(query):
    return dict(item.split("=", 1) for item in query.split("&") if item)


@pytest.mark.parametrize(
    ("page", "query"), [(page, query) for page in PAGES for query in ["", *VIEWS.get(page, [])]]
)
def test_it_opens_on_a_live_example(visitor, page, query):
    visitor.open(page, **parameters(query))
    assert visitor.app.title[0].value == PAGES[page].title
    assert visitor.errors == ""
    assert visitor.components or visitor.app.get("plotly_chart") or "working years" in visitor.text
    assert " nan" not in visitor.text.lower()
    assert not visitor.ill_written_numbers


@pytest.mark.parametrize("page", PAGES)
def test_a_mangled_link_falls_back_to_defaults(visitor, page):
    widgets = [
        widget
        for widget in visitor.open(page).app
        if (getattr(widget, "key", None) or "").startswith(f"{page}.")
    ]
    before = {widget.key: widget.value for widget in widgets if not widget.type.startswith(("text", "multi"))}
    for junk in MANGLED:
        visitor.open(page, **{key.partition(".")[2]: junk for key in before})
        assert {key: visitor.app.session_state[key] for key in before} == before
        assert visitor.errors == ""


@pytest.mark.parametrize(
    ("page", "query"), [(page, query) for page in PAGES for query in ["", *VIEWS.get(page, [])]]
)
def test_no_text_escapes_translation(foreigner, page, query):
    assert not foreigner.open(page, **parameters(query)).untranslated
