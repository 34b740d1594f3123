import json

import pytest

import embedcore as ec
from embedcore.record.provenance import Provenance
from embedcore.text.word_lists import WordList
from embedcore.workspace import fingerprints
from embedui.session.report import Report
from tests.contrast import shops
from tests.contrast.test_strata import mixed


@pytest.fixture
def own(visitor, tmp_path):
    (path := tmp_path / "shops.csv").write_text(shops.table())
    corpus = ec.load_corpus(path, column="text")
    about = {"provenance": Provenance(files=["shops.csv"], column="text").to_json()}
    visitor.open("files")
    return corpus, fingerprints.add(visitor.session.workspace, "corpus", corpus, corpus.name, about).id


def traces(visitor):
    return json.loads(visitor.app.get("plotly_chart")[0].proto.spec)["data"]


def test_an_own_table_is_split_by_year_and_shows_the_librarys_numbers(visitor, own):
    corpus, name = own
    table = ec.contrast(corpus.part("year", "2000-2004"), corpus.part("year", "2005-2009")).table
    visitor.session.make_current(name)
    rows = visitor.open("contrast").rows("ranking")
    assert visitor.query == {"corpus": name}
    assert [row[0] for row in rows] == list(table.index)
    assert rows[0][1] == f"{table['shift'].iloc[0]:.3f}" and rows[0][-2:] == ["120", "120"]
    assert f"**{(table.q < 0.05).sum()}** of {len(table)} words differ" in visitor.text
    assert sum(len(trace.get("text", [])) for trace in traces(visitor)) == len(table)
    assert "Both sides include 2004" in visitor.set(first="2000-2004", second="2004-2009").errors

    visitor.set(by="shop")
    assert "None of the 29 words differs" in visitor.text and "first" not in visitor.query
    visitor.set(first=["<b>east</b>¦=1"], second=[]).set(view="word").set(word="apple")
    assert "within chance" in visitor.text and "Uses: 160" in visitor.text and visitor.errors == ""


def test_a_words_evidence_and_what_cannot_be_concluded(visitor, own):
    visitor.open("contrast", corpus=own[1], view="word")
    assert "“apple” is used **differently**" in visitor.text
    assert visitor.rows("nearest-A")[0][0] in shops.FRUIT and visitor.rows("contexts-B")[0][0] in shops.PHONES
    assert all(source.startswith("shops.csv, row") for _, source in visitor.rows("telling-B"))
    assert "on one side only, “2000–2004”" in visitor.set(word="quince").notices
    assert "too few uses for a test: 7 in A and 5 in B" in visitor.set(word="rare").notices
    assert "Close spellings: apple" in visitor.set(word="aple").errors
    visitor.open("contrast", corpus="animals", other="royalty")
    assert "Too few documents" in visitor.notices and "one running text" in visitor.text


def test_a_word_over_periods_and_groups(visitor, own):
    visitor.open("contrast", corpus=own[1], view="periods", word="apple", near="pear, nowhere", groups=2)
    early, late = visitor.rows("course-table")
    assert early[:4] == ["pear", "2000–2004", "120", "120"] and float(early[5]) > float(
        late[6].replace("−", "-")
    )
    assert "highest in “2000–2004”" in visitor.text and "Not in the vocabulary: nowhere" in visitor.text
    visitor.open("contrast", corpus=own[1], view="periods", by="shop", measure="axis", word="apple")
    assert "All the intervals overlap" in visitor.text and len(visitor.rows("course-table")) == 3
    assert "no direction" in visitor.set(left="pear", right="pear").errors


def test_the_unit_can_be_set_for_every_view(visitor, own, ask):
    assert "Each document is an independent unit" in visitor.open("contrast", corpus=own[1]).text
    assert "has 5 independent units and the second has 5" in visitor.set(unit="year").text
    assert "Too few documents" in visitor.notices and ask(visitor, "ranking") == {"id": "1"}
    report = Report(visitor.session.workspace)
    assert 'unit="year"' in report.figure(report.items[0]).methods[0].python
    visitor.set(view="periods").set(periods="equal").set(groups=2)
    assert {row[3] for row in visitor.rows("course-table")} == {"5"} and "the same “year”" in visitor.text


def test_a_figure_takes_the_methods_into_the_report(visitor, own, ask):
    visitor.open("contrast", corpus=own[1])
    offer = visitor.app.session_state["figures"].offers["ranking"]
    assert offer.source == "shops.csv · A: 2000–2004 · B: 2005–2009"
    assert ask(visitor, "ranking") == {"id": "1"}
    report = Report(visitor.session.workspace)
    (methods,) = report.figure(report.items[0]).methods
    assert (
        "first side has 120 independent units" in methods.paragraph and "split by “year”" in methods.paragraph
    )
    assert 'corpus.part("year", ["2000–2004"])' in methods.python
    assert any(reference.startswith("Benjamini") for reference in methods.references)


def test_chinese_reviews_and_a_word_list(visitor, tmp_path):
    kinds = {"水果": ["苹果很甜水分很足", "苹果新鲜个头很大"], "手机": ["苹果的屏幕很清晰", "苹果的电池耐用"]}
    rows = [f"{kind},{text}。物流很快包装很好。\n" for kind, texts in kinds.items() for text in texts] * 12
    (path := tmp_path / "评论.csv").write_text("类别,text\n" + "".join(rows), "utf-8")
    workspace = visitor.open("files").session.workspace
    corpus = fingerprints.add(workspace, "corpus", ec.load_corpus(path), "评论").id
    listed = fingerprints.add(workspace, "word_list", WordList(("物流", "包装", "鲸鱼")), "送货").id
    assert "documents are copies" in visitor.open("contrast", corpus=corpus).text
    assert "None of the" in visitor.text
    assert visitor.set(unit="document").rows("ranking")[0][0] == "苹果"
    assert {row[0] for row in visitor.set(only=listed).rows("ranking")} == {"物流", "包装"}
    assert "苹果</b>" in visitor.set(view="word").figure("telling-A")
    visitor.open("contrast", corpus=corpus, view="periods", word="苹果", near=listed)
    assert {tuple(row[:3]) for row in visitor.rows("course-table")} == {
        ("送货", kind, "24") for kind in kinds
    }


def test_a_confounder_is_controlled_with_one_click_and_the_python_repeats_the_table(
    visitor, tmp_path, ask, monkeypatch
):
    mixed().to_csv(tmp_path / "mixed.csv", index=False)
    corpus, about = (
        ec.load_corpus(tmp_path / "mixed.csv"),
        {"provenance": Provenance(files=["mixed.csv"]).to_json()},
    )
    name = fingerprints.add(visitor.open("files").session.workspace, "corpus", corpus, "mixed", about).id
    visitor.open("contrast", corpus=name, by="side", first="a", test="wa, wb, wc, yeti")
    assert "“genre” is strongly tied" in visitor.notices and "**3** of 3 words" in visitor.text
    rows = visitor.click("Control for “genre”").rows("ranking")
    assert visitor.query["strata"] == "genre" and "**1** of 3 words" in visitor.text
    assert rows[0][0] == "wa" and rows[-1][-1] == "not in the compared text"
    ask(visitor, "ranking")
    visitor.open("contrast", corpus=name, by="year", view="periods", word="wa", near="pear", lines="side")
    assert "slopes of “" in visitor.text and len(visitor.rows("slopes")) == 2
    ask(visitor, "course-table")
    report, made = Report(visitor.session.workspace), {}
    monkeypatch.chdir(tmp_path)
    for item, shown, column, name in zip(
        report.items, (rows, visitor.rows("course-table")), (1, 5), ("shift", "closeness"), strict=True
    ):
        exec(report.figure(item).methods[0].python, made)
        assert [row[column].replace("−", "-") for row in shown[:3]] == [
            f"{x:z.3f}" for x in made["result"].table[name][:3]
        ]


def test_no_finding_comes_with_the_size_that_would_have_shown(visitor, own):
    assert "would have shown" in visitor.open("contrast", corpus=own[1], by="shop").notices


def test_an_encoder_tests_the_listed_words_and_draws_their_senses(visitor, own, downloaded):
    visitor.open("contrast", corpus=own[1], encoder="distilbert", test="apple", view="word", part="senses")
    assert "contextual embedding" in visitor.text and visitor.errors == ""
    assert sum(len(trace["text"]) for trace in traces(visitor)) == 100
    assert visitor.rows("use") != visitor.set(use=2).rows("use")
