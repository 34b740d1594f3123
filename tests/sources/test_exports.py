"""Other locales, platforms and layouts of the exports in tests/cases/exports. All are model-written."""

import io
import json
from email.message import EmailMessage
from pathlib import Path

import docx
import pandas as pd
import pytest

import embedcore as ec
from embedcore.io import Upload
from embedcore.io.source import collected_warnings
from embedcore.text.loading import read_text
from tests.sources.builders import zip_of

CASES = Path(__file__).parents[1] / "cases" / "exports"
FERRY, HERON = "The ferry left late.", "A heron waited by the weir."


def read(name, content, **options):
    """Each document's text, the table beside them, and the warnings."""
    upload = Upload(name, content.encode() if isinstance(content, str) else content)
    with collected_warnings() as said:
        store, table = read_text(upload, **options).archive, ec.load_corpus(upload, **options).documents
    return [" ".join(passage.text.split()) for _, passage in store.passages()], table, said


def days(column):
    return [str(value)[:10] for value in column]


@pytest.mark.parametrize(
    "start",
    [
        "3/24/22, 9:10\u202fPM - {}: ",
        "24.03.22, 21:10 - {}: ",
        "24/3/2022 9:10 p.\xa0m. - {}: ",
        "24-03-2022 21:10 - {}: ",
        "24.3.2022 klo 21.10 - {}: ",
        "24/03/2022 à 21:10 - {}: ",
        "2022/3/24 晚上9:10 - {}: ",
        "2022. 3. 24. 오후 9:10 - {}: ",
        "\u200f٢٤\u200f/٣\u200f/٢٠٢٢، ٩:١٠ م - {}: ",
        "[24/03/2022, 21:10:00] {}: ",
        "[3/24/22, 9:10:00 PM] ~\u202f{}: ",
        "[2022/3/24 下午9:10:00] {}: ",
        "[9:10 pm, 24/03/2022] {}: ",
        "24/03/22 21:10:00: {}: ",
    ],
)
def test_whatsapp_in_any_locale(start):
    ines, tomas = start.format("Ines Holm"), start.format("Tomas")
    media = f"\u200e{ines}\u200eBild weggelassen" if start[0] == "[" else f"{ines}<Medien ausgeschlossen>"
    notice = start.partition("{}")[0] + "Tomas joined"
    lines = [notice, ines + "The ferry\nleft late.", media, tomas + HERON + " <This message was edited>"]
    texts, table, said = read("chat.txt", "\r\n".join([*lines, tomas + "IMG-1-WA0001.jpg (file attached)"]))
    assert texts == [FERRY, HERON] and list(table["sender"]) == ["Ines Holm", "Tomas"]
    assert all("21:10:00" in str(date) for date in table["date"]) and "WhatsApp" in said[0]


def test_a_diary_with_times_is_no_chat():
    texts, *_ = read("diary.txt", f"3/4/22, 9:10 PM - {FERRY}\n3/5/22, 9:10 PM - {HERON}\n")
    assert len(texts) == 1 and FERRY in texts[0] and HERON in texts[0]


NAMES, QUESTIONS = "StartDate\tResponseId\tQ1", "开始日期\t回答 ID\tDescribe your trip to us."
IDS = '{"ImportId":"startDate"}\t{"ImportId":"_recordId"}\t{"ImportId":"QID1_TEXT"}'
ANSWERS = [f"2023-01-05 10:00:00\tR_1a\t{FERRY}", f"2023-01-06 10:00:00\tR_2a\t{HERON}"]


@pytest.mark.parametrize(
    "header",
    [
        [NAMES, QUESTIONS, IDS],
        [NAMES, QUESTIONS],
        [NAMES, IDS],
        [QUESTIONS, IDS.replace('"', "'")],
        ["V8\tV1\tQ1", "StartDate\tResponseID\tDescribe your trip to us."],
        ["Start Date\tRespondent ID\tDescribe your trip to us.", "\t\tOpen-Ended Response"],
        ["时间戳记\t你的编号\t请说一说你今天早上坐船的经过。"],
    ],
)
def test_no_row_of_a_surveys_header_is_an_answer(header):
    assert read("survey.tsv", "\n".join(header + ANSWERS).encode("utf-16"))[0] == [FERRY, HERON]
    assert read("twice.tsv", "\n".join(2 * (header + ANSWERS)))[0] == 2 * [FERRY, HERON]


def test_messenger_writes_bytes_as_characters():
    garbled = "Zoë’s café".encode().decode("latin-1")
    messages = [
        {"sender_name": garbled[:4], "timestamp_ms": 1614852000000, "content": garbled},
        {"sender_name": "Ines", "timestamp_ms": 1614852000001, "content": "Ines called.", "call_duration": 3},
        {"sender_name": "Ines", "timestamp_ms": 1614852000001, "content": "Ines sent an attachment."},
        {"sender_name": "Ines", "timestamp_ms": 1614852000002, "photos": [{"uri": "a.jpg"}]},
    ]
    chat = json.dumps({"participants": [{"name": "Ines"}], "messages": messages, "title": "Rowers"})
    files = {"messages/inbox/rowers/message_1.json": chat, "ads/interests.json": '{"topics": ["Boats"]}'}
    texts, table, said = read("facebook.zip", zip_of(files))
    assert texts == ["Zoë’s café"] and (table["sender"][0], table["title"][0]) == ("Zoë", "Rowers")
    assert days(table["date"]) == ["2021-03-04"] and "Messenger" in said[0]


def test_of_a_twitter_archive_only_the_tweets_are_read():
    account = 'window.YTD.account.part0 = [{"account": {"email": "ann@example.org"}}]'
    files = {
        "data/tweets.js": (CASES / "tweets.js").read_bytes(),
        "data/account.js": account,
        "a.js": "var a",
    }
    texts, table, _ = read("twitter.zip", zip_of(files))
    assert len(texts) == 6 and set(days(table["date"])) == {"2020-05-14"}
    with pytest.raises(ec.InputError, match=r"no tweets\. Use its file tweets\.js"):
        read("account.js", account)


def test_telegram_names_each_messages_chat():
    _, table, _ = read("result.json", (CASES / "telegram_account.json").read_bytes())
    assert list(table["title"]) == 3 * ["Rowers"] + 3 * ["Family"] and set(table["sender"]) == {"Ines"}


@pytest.mark.parametrize("orient", ["columns", "index", "split", "records", "table", "list"])
def test_any_orient_of_a_data_frame(orient):
    frame = pd.DataFrame({"text": [FERRY, HERON], "label": ["a", "b"]}, [4, 9])
    saved = json.dumps(frame.to_dict(orient)) if orient == "list" else frame.to_json(orient=orient)
    labelled = ec.load_labelled(Upload("a.json", saved.encode()))
    assert (labelled.texts, labelled.labels) == ([FERRY, HERON], ["a", "b"])


def test_text_in_nested_records_is_not_dropped_in_silence():
    with pytest.raises(ec.InputError, match=r"nested inside.*json_normalize"):
        read("a.json", json.dumps({"data": [{"title": "Boats", "paragraphs": 5 * [{"context": HERON}]}]}))


def test_a_mailbox_gives_what_each_sender_wrote():
    box = b""
    for text, charset, coding in [
        ("Das Café öffnet.", "latin-1", "quoted-printable"),
        ("渡轮晚了。", "gbk", "base64"),
    ]:
        mail = EmailMessage()
        mail["From"], mail["Subject"], mail["Date"] = (
            "Ann <a@example.org>",
            "Fähre",
            "26 Apr 1993 23:50 -0800",
        )
        mail.set_content(f"On Monday, Bo wrote:\n> {HERON}\n\n{text}\n-- \nAnn", charset=charset, cte=coding)
        mail.add_alternative(f"<p>{FERRY}</p>", subtype="html")
        mail.add_attachment(HERON, filename="notes.txt")
        box += b"From a@example.org Mon Apr 26 23:50:52 1993\n" + mail.as_bytes() + b"\n"
    texts, table, _ = read("inbox", box)
    assert texts == ["Das Café öffnet.", "渡轮晚了。"] and set(days(table["date"])) == {"1993-04-26"}
    assert (set(table["sender"]), set(table["title"])) == ({"a@example.org"}, {"Fähre"})


def test_posts_that_were_joined_end_to_end_stay_apart():
    post = "Newsgroup: boats\nFrom: ann@example.org\nSubject: Saturday\n\n{}\n-- \nAnn\n"
    assert read("boats.txt", post.format(FERRY) + post.format(HERON))[0] == [FERRY, HERON]


def test_a_field_inside_a_nexis_article_cuts_nothing():
    article = f"1 of 1 DOCUMENT\n\nGazette\n\nLENGTH: 9 words\n\n{FERRY}\n\nSource: {HERON}\n"
    assert read("a.txt", article)[0] == [f"{FERRY} Source: {HERON}"]


def test_a_data_frame_may_lack_a_cell():
    assert read("a.json", json.dumps({"text": {0: FERRY, 1: HERON}, "label": {0: "a"}}))[0] == [FERRY, HERON]


def test_a_newsgroups_name_never_reaches_a_classifier():
    post = "From: ann@example.org\nNewsgroups: {}\nSubject: Saturday\n\n{}\n"
    files = {"boats/1": post.format("boats", FERRY), "birds/2": post.format("birds", HERON)}
    with pytest.warns(UserWarning, match="headers") as said:
        labelled = ec.load_labelled(Upload("news.zip", zip_of(files)))
    assert labelled.texts == [HERON, FERRY] and len(said) == 1


@pytest.mark.parametrize(
    "content",
    [
        "Provider: JSTOR\n\nTY  - JOUR\nT1  - Tides\nA1  - Berg\nY1  - 2001/03//\n"
        "N2\xa0 – The ferry\nleft late.",
        "FN Clarivate\nVR 1.0\nPT J\nAU Berg\nTI Tides\nAB The ferry\n   left late.\nCR Moor\n"
        "PY 2001\nER\n\nEF",
        f"PT\tAU\tTI\tAB\tCR\tPY \nJ\tBerg\tTides\t{FERRY}\t{HERON * 20}\t2001\t\n",
        f"Authors,title,year,Abstract,References\nBerg,Tides,2001,{FERRY},{HERON * 20}\n",
    ],
)
def test_a_bibliographys_text_is_its_abstracts(content):
    texts, table, said = read("references.txt", content)
    assert texts == [FERRY] and table["title"][0] == "Tides" and "2001" in str(table["year"][0]) and not said


def test_nexis_old_and_new():
    texts, table, _ = read("nexis.txt", (CASES / "nexis.txt").read_bytes())
    assert len(texts) == 3 and list(table.loc[0, ["title", "publication", "author"]]) == [
        "Town news",
        "Coast Gazette",
        "Ann Berg",
    ]
    article = ["Town news", "Coast Gazette", "March 4, 2010 Thursday", "Copyright 2010 Coast Press"]
    article += ["Length:\xa04 words", "Byline:\xa0Ann Berg", "Body", FERRY, "Load-Date:\xa0March 5, 2010"]
    lines, document = 2 * [*article, "End of Document"], docx.Document()
    for line in lines:
        document.add_paragraph(line)
    document.save(stream := io.BytesIO())
    for name, content in [("a.docx", stream.getvalue()), ("a.txt", "\n".join(lines))]:
        texts, new, _ = read(name, content)
        assert texts == [FERRY, FERRY]
        columns = ["title", "publication", "author", "date"]
        assert list(new.loc[1, columns]) == list(table.loc[0, columns])


def test_wikitext_keeps_only_what_a_reader_sees():
    markup = "{{Box|a=''b}}[[Datei:Q.jpg|mini|A [[quay]]]]The '''[[Ferry (boat)|ferry]]''' left [[late]]."
    assert read("a.txt", markup + "<ref>Berg</ref>__NOTOC__[[分类:船]]")[0] == [FERRY]


def test_latex_keeps_only_its_prose():
    source = r"""\section*{Caf\'e}\label{sec:a} % a comment
        The \href{http://example.org}{ferry}~\citep[p.~3]{berg} left $x_{tide}$ \textbf{late}.
        \begin{figure}[htbp]\includegraphics[width=2cm]{quay.png}\caption{Quay}\end{figure}
        \begin{tabular}{ll} tide & moon \end{tabular}\begin{equation} y = mx \end{equation}"""
    with pytest.warns(UserWarning, match="LaTeX"):
        words = ec.load_corpus(Upload("a.tex", source.encode())).vocabulary.words
    assert words == ["café", "the", "ferry", "left", "late", "quay"]


@pytest.mark.parametrize(
    ("content", "refusal"),
    [
        ("% Encoding: UTF-8\n\n@article{berg,\n  title = {Tides},\n}", "BibTeX.*RIS"),
        ("PMID- 123\nTI  - Tides\n", "PubMed.*RIS"),
        ("%0 Journal Article\n%A Berg\n", "EndNote.*RIS"),
        ("_" * 60 + "\n\nTides\n\nFull text: The ferry left.\n", "ProQuest.*CSV"),
        ("Tides\n\nThe ferry left.\n\nDocument COAST00020100304e6340001a\n", "Factiva.*CSV"),
        ('<!DOCTYPE html><div class="page_wrap"><div class="history">Hi</div></div>', "Telegram.*JSON"),
    ],
)
def test_any_other_export_is_refused_with_the_way_out(content, refusal):
    with pytest.raises(ec.InputError, match=refusal):
        read("export.txt", content)
