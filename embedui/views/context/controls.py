"""Choosing the corpus, the word and the encoder."""

from dataclasses import dataclass

from streamlit.delta_generator import DeltaGenerator

from embedcore.context.clustering import MAX_CLUSTERS
from embedcore.context.loading import PRETRAINED_ENCODERS, available_encoders
from embedcore.context.occurrences import Use, is_chinese
from embedcore.errors import InputError, Unsuited
from embedcore.messages import msg, sentences
from embedcore.text.vocabulary import find_word
from embedcore.vectors.spellings import spelling_hint
from embedui.frame import lazy_containers, url
from embedui.frame.language import tr
from embedui.queries.uses import need_uses
from embedui.session import runs
from embedui.session.vectors_ref import corpus_examples, why_unknown
from embedui.widgets.pickers import pick_corpus

AMBIGUOUS = ("bank", "苹果", "light", "interest", "line", "意思", "东西")  # not translated
MIN_DEFAULT_WORD_COUNT, MIN_USES, DEFAULT_USES, MAX_USES = 10, 3, 120, 300
WORD_PARAMETERS = ("sentence", "groups", "first", "second", "first_use", "second_use")
COLOURS = {"groups": msg("k-means clusters"), "senses": msg("WordNet's senses")}


@dataclass(frozen=True)
class WordSelection:
    corpus: str
    word: str
    most: int
    with_wordnet: bool
    groups: int | None
    colours: str

    def uses(self) -> list[Use]:
        if not self.word:
            raise InputError("Type a word.")
        found = need_uses(self.corpus, self.word, self.most, self.with_wordnet)
        if len(found) >= MIN_USES:
            return found
        corpus = runs.need_corpus(self.corpus)
        few = msg(
            "The plot needs {word!r} in at least {fewest} different sentences, and the corpus has it in"
            " {found}.",
            word=self.word,
            fewest=MIN_USES,
            found=len(found),
        )
        is_known = find_word(corpus.vocabulary.index, self.word) is not None
        if is_known:
            raise Unsuited(few)
        hint = spelling_hint(corpus.vocabulary.words, self.word)
        raise Unsuited(sentences(few, why_unknown(self.word, corpus, None), hint))


def default_word(corpus: str) -> str:
    vocabulary = runs.need_corpus(corpus).vocabulary
    common = (word for word in AMBIGUOUS if word in vocabulary.index)
    enough = (word for word in common if vocabulary.counts[vocabulary.index[word]] >= MIN_DEFAULT_WORD_COUNT)
    return next(enough, None) or corpus_examples(corpus)[0]


def choose_corpus() -> str:
    return pick_corpus(resets=["word", "encoder", *WORD_PARAMETERS], width=170)


def pick_word(row: DeltaGenerator) -> WordSelection:
    with row:
        corpus = choose_corpus()
        word = url.text(tr("Word"), "word", default_word(corpus), resets=WORD_PARAMETERS, width=150)
        with lazy_containers.popover(tr("More"), "context-more"):
            most = url.number(tr("Maximum number of sentences"), "uses", DEFAULT_USES, MIN_USES, MAX_USES)
            with_wordnet = url.toggle(
                tr("Add WordNet's sense-labelled examples"), "wordnet", corpus == "glosses"
            )
            counts = {0: msg("automatic (best silhouette score)")} | {
                n: str(n) for n in range(1, MAX_CLUSTERS + 1)
            }
            groups = url.select(tr("Number of clusters"), "groups", counts)
            colours = url.select(tr("Colour by"), "colour", COLOURS)
    return WordSelection(corpus, word, most, with_wordnet, groups or None, colours)


def choose_encoder(word: str) -> str:
    """The default is an encoder for the word's language."""
    offered, language = available_encoders(), "zh" if is_chinese(word) else "en"
    suited = (name for name, model in offered.items() if language in model.languages)
    labels = {name: model.label for name, model in offered.items()}
    return url.select(tr("Encoder"), "encoder", labels, next(suited, None), resets=["layer"], width=250)


def layer_names(name: str) -> dict[int, str]:
    """By the URL's `layer`: an index into `hidden_states`, or -1 for the input table."""
    above = {
        layer: msg("layer {number}", number=layer) for layer in range(1, PRETRAINED_ENCODERS[name].layers + 1)
    }
    return {-1: msg("input embeddings"), 0: msg("+ position"), **above}
