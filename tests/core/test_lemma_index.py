import copy
from collections import defaultdict

from nltk.corpus.reader.wordnet import WordNetCorpusReader

from embedcore.datasets import wordnet_senses


def test_it_answers_as_nltks_own_index_does():
    ours, plain = wordnet_senses._reader()._lemma_pos_offset_map, copy.copy(wordnet_senses._reader())
    theirs = plain._lemma_pos_offset_map = defaultdict(dict)
    WordNetCorpusReader._load_lemma_pos_offset_map(plain)
    assert sorted(ours) == sorted(theirs)
    for lemma in [*list(theirs)[::7], "well", "back", "'hood", "zyrian"]:
        assert lemma in ours and ours[lemma] == theirs[lemma]
    for absent in ("", "ca t", "car n", "猫", "zzz"):
        assert absent not in ours and ours[absent] == {}
