"""Text comes out right, or is refused with the way to name its encoding. The sentences are model-written."""

import pytest

import embedcore as ec
from embedcore.io import Upload
from embedcore.io.decoding import decode
from embedcore.io.source import open_source

TEXTS = {
    "cp1252": "L'été, les élèves ont visité le château près de la rivière.\nÀ côté, le café était fermé.\n",
    "latin-1": "El niño pequeño compró azúcar y limón en la estación.\nMañana volverá con su tía después.\n",
    "cp1250": "Wydra pływa w rzece, a czapla czeka wśród trzcin.\nPóźniej można będzie usłyszeć żaby.\n",
    "cp1254": "Su samuru ırmakta yüzüyor, balıkçıl sazlıkta bekliyor.\nGüneş ağaçların üstüne doğdu.\n",
    "cp1251": "Выдра плывёт по реке, а цапля ждёт в камышах.\nВечером они возвращаются домой через лес.\n",
    "cp1253": "Η βίδρα κολυμπά στο ποτάμι και ο ερωδιός περιμένει.\nΤο βράδυ γυρίζουν στο σπίτι τους.\n",
    "gbk": "水獭在河里游泳，苍鹭在芦苇中等待。\n我们今天在学校学习中文，明天去公园。\n",
    "big5": "水獺在河裡游泳，蒼鷺在蘆葦中等待。\n我們今天在學校學習中文，明天去公園。\n",
    "shift_jis": "カワウソが川で泳いでいます。\n私たちは今日、学校で日本語を勉強しました。\n",
    "euc_kr": "수달이 강에서 헤엄치고 있습니다.\n우리는 오늘 학교에서 한국어를 공부했습니다.\n",
    "utf-16": "ऊदबिलाव नदी में तैर रहा है।\nCon rái cá đang bơi dưới sông.\n",
    "windows-1252": "It’s “only” the otter’s holt – or so they say.\nThe rest is plain English text.\n",
}


def decoded(data, encoding=None):
    return "".join(decode(open_source(Upload("a.txt", data)), encoding).lines())


@pytest.mark.filterwarnings("ignore:.*was read in the encoding")
@pytest.mark.parametrize("copies", [3, 300])
@pytest.mark.parametrize("encoding", TEXTS)
def test_a_legacy_file_is_read(encoding, copies):
    text = TEXTS[encoding] * copies
    assert decoded(text.encode(encoding)) == text


@pytest.mark.parametrize("stray", [b"\xff", b"\x92", b"\xe9", b"\xa0"])
@pytest.mark.parametrize("copies", [3, 300])
@pytest.mark.parametrize("language", TEXTS)
def test_utf8_with_a_stray_byte_is_refused_until_it_is_named(language, copies, stray):
    half = TEXTS[language] * copies
    data = half.encode() + stray + half.encode()
    with pytest.raises(ec.InputError, match=r"may be UTF-8 with some invalid bytes.*Set the encoding"):
        decoded(data)
    with pytest.warns(UserWarning, match="1 character"):
        assert decoded(data, "utf-8") == f"{half}\ufffd{half}"


def test_a_reader_without_the_option_gives_another_way_out():
    with pytest.raises(ec.InputError, match="save it as UTF-8"):
        ec.load_word_pairs(Upload("a.csv", "café,thé,8\nété,hiver,5\n".encode() * 9 + b"\xff,x,1\n"))


def test_no_file_of_a_folder_goes_missing_for_its_encoding(zipped):
    text = TEXTS["cp1252"].encode() * 3
    folders = zipped({"pos/a.txt": text, "neg/b.txt": text + b"\xff" + text})
    for read in (ec.load_corpus, ec.load_labelled):
        with pytest.raises(ec.InputError, match=r"encoding of .*b\.txt is unclear"):
            read(folders)
