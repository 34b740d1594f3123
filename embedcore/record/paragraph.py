"""The methods paragraph of a run or of imported vectors. Each method writes its part, in `describe`."""

import contextlib
from dataclasses import replace

from embedcore.bias.debiasing import DEBIASED, EARLIER_METHOD, PAIRS, about_debiased
from embedcore.datasets.catalogue import CATALOGUE
from embedcore.datasets.downloads import DOWNLOADS
from embedcore.errors import InputError
from embedcore.messages import msg, msg_n, sentences
from embedcore.methods import citations
from embedcore.record.metadata import CorpusMetadata, RunMetadata
from embedcore.record.provenance import Provenance
from embedcore.text.cleaning import describe_removed
from embedcore.text.corpus import Corpus
from embedcore.text.phrases import MIN_NPMI
from embedcore.text.preparation import Preparation
from embedcore.text.repairs import describe_repaired
from embedcore.text.word_lists import LANGUAGES, stop_words_of
from embedcore.vectors.origin import ENCODER, FIRST_WORDS, INIT, Origin
from embedcore.vectors.vectors import Vectors

MAX_LISTED = 8  # files, stop words or terms; the Python has them all
CORPUS_WORKS = {"glosses": citations.WORDNET, "movie_reviews": citations.MOVIE_REVIEWS}
CORPUS_SENTENCES = {
    "glosses": msg("Each synset was taken as one sentence."),
    "text8": msg(
        "The corpus has no punctuation, so sequences of about a thousand words were taken as sentences."
    ),
}
SPLITS = {
    "words": msg("The text was tokenised into words, and the punctuation between them was removed."),
    "social": msg(
        "The text was tokenised into words, hashtags, @names and emoji, and other symbols were removed."
    ),
    "spaces": msg("Each line was taken as a sentence and split at its spaces, with no cleaning."),
    "tagged": msg(
        "The text was read as word/tag pairs between spaces, and the tags and punctuation were removed."
    ),
    "rows": msg(
        "Each row or line was taken as a sentence, stripped of punctuation and split at its spaces, with no "
        "other cleaning."
    ),
}


def paragraph(
    facts: RunMetadata, name: str, provenance: Provenance, preparation: Preparation | None, earlier: str = ""
) -> str:
    """`name` is what the corpus is called, and `earlier` the vectors that training continued from."""
    return sentences(
        _about_source(name, provenance, facts.text),
        *_about_filters(provenance),
        _about_preparation(preparation, facts.text) if preparation else None,
        _about_size(facts.text) if facts.text else None,
        _about_warm_start(facts, earlier) if facts.goes_on else _about_vocabulary(facts),
        facts.definition.describe(facts.settings, facts.device),
        _about_software(facts),
    )


def about_corpus(name: str, provenance: Provenance, corpus: Corpus) -> str:
    """Sentences on a corpus's source, preparation and size."""
    text = CorpusMetadata.of(corpus, corpus)
    prepared = _about_preparation(corpus.preparation, text) if corpus.preparation else None
    return sentences(
        _about_source(name, provenance, text), *_about_filters(provenance), prepared, _about_size(text)
    )


def _quoted(words: list[str]) -> list[str]:
    return [f"“{word}”" for word in words]


def _about_filters(provenance: Provenance) -> list[str]:
    return [
        msg(
            "Only the documents with these values of “{by}” were kept: {values}.",
            by=step.by,
            values=step.values,
        )
        for step in provenance.steps
        if step.by
    ]


def _about_source(name: str, provenance: Provenance, text: CorpusMetadata | None) -> str:
    if entry := CATALOGUE.get(key := provenance.catalogue):
        credit: str = entry.credit
        if key in CORPUS_WORKS:
            credit = msg("{credit} ({work})", credit=credit, work=CORPUS_WORKS[key])
        return sentences(
            msg("The corpus was “{name}” ({about}).", name=key, about=entry.about),
            msg("Source: {credit}.", credit=credit),
            CORPUS_SENTENCES.get(key),
        )
    if provenance.is_pasted:
        return msg("The corpus was “{name}”, which was entered as plain text.", name=name)
    files = provenance.files
    if not files:
        return msg("The corpus was “{name}”.", name=name)
    count = text.files + len(files) - len(set(files)) if text else len(files)  # it knows them by name
    if files == [name] and count == 1:
        source = msg("The corpus was the file “{name}”.", name=name)
    elif len(files) > MAX_LISTED:
        source = msg_n(
            "The corpus, “{name}”, was read from {count:,} file.",
            "The corpus, “{name}”, was read from {count:,} files.",
            count,
            name=name,
        )
    else:
        source = msg("The corpus, “{name}”, was read from {files}.", name=name, files=_quoted(files))
        if count > len(files):
            source = msg(
                "The corpus, “{name}”, was read from {held:,} files in {files}.",
                name=name,
                held=count,
                files=_quoted(files),
            )
    return sentences(source, _about_reading(provenance, is_one=count == 1 == len(files)))


def _about_reading(provenance: Provenance, is_one: bool) -> str:
    column = encoding = None
    if provenance.used_column is not None and is_one:
        column = msg("Its text was taken from the field “{column}”.", column=provenance.used_column)
    elif provenance.column is not None:
        column = msg(
            "In files that have fields, the text was taken from “{column}”.", column=provenance.column
        )
    elif provenance.used_column is not None:
        column = msg(
            "In files that have fields, the text field was detected automatically; in the first file it"
            " was “{column}”.",
            column=provenance.used_column,
        )
    if provenance.encoding:
        encoding = msg("The encoding was set to {encoding}.", encoding=provenance.encoding)
    elif provenance.used_encoding != "utf-8" and is_one:
        encoding = msg("Its encoding was detected as {encoding}.", encoding=provenance.used_encoding)
    elif provenance.used_encoding != "utf-8":
        encoding = msg(
            "Encodings were detected, and at least one was {encoding}.", encoding=provenance.used_encoding
        )
    return sentences(column, encoding)


def _about_preparation(preparation: Preparation, text: CorpusMetadata | None) -> str:
    removed = dict(text.removed) if text else {}
    stopped = removed.pop("stop_words", 0)
    said: list[str | None] = [SPLITS[preparation.split]]
    if text and text.is_cut_by_file:
        said.append(
            msg(
                "Where a file was already split into sentences and tokens, that tokenisation was "
                "used instead."
            )
        )
    if cleaned := describe_removed(removed):
        said.append(msg("Cleaning removed {kinds}.", kinds=cleaned))
    if repairs := describe_repaired(removed):
        said.append(msg("Cleaning repaired {kinds}.", kinds=repairs))
    if text and text.may_be_segmented:
        said.append(msg("Any Chinese without spaces between its words was segmented with jieba (rjieba)."))
    if text and text.is_segmented_by_icu:
        said.append(msg("Any Thai, Lao, Khmer, Burmese or unspaced Japanese was segmented with ICU."))
    said.append(msg("Letters were lower-cased.") if preparation.lowercase else msg("Case was kept."))
    if preparation.lowercase and preparation.turkish:
        said.append(msg("In Turkish words, I became the dotless ı."))
    if preparation.dictionary:
        said.append(_about_terms(list(preparation.dictionary)))
    if preparation.phrases:
        said.append(_about_phrases(len(preparation.found)))
    if preparation.stop_words:
        said.append(_about_stop_words(preparation.stop_words))
        if text:
            said.append(msg_n("That removed {count:,} token.", "That removed {count:,} tokens.", stopped))
    return sentences(*said)


def _about_terms(terms: list[str]) -> str:
    if len(terms) <= MAX_LISTED:
        return msg("A user dictionary kept each of these terms as one token: {terms}.", terms=_quoted(terms))
    return msg("A user dictionary kept each of {number:,} terms as one token.", number=len(terms))


def _about_phrases(found: int) -> str:
    rule = msg(
        "Recurring pairs of adjacent words with a normalised PMI ({work}) of at least {least} were "
        "joined as phrases, except pairs with a number or an English or Chinese stop word.",
        work=citations.NORMALISED_PMI,
        least=MIN_NPMI,
    )
    if not found:
        return msg(
            "Phrase detection by normalised PMI ({work}) found no phrases.",
            work=citations.NORMALISED_PMI,
        )
    return sentences(rule, msg_n("{count:,} pair qualified.", "{count:,} pairs qualified.", found))


def _about_stop_words(words: frozenset[str]) -> str:
    whole = [code for code in LANGUAGES if stop_words_of(code) <= words]
    lists: list[str] = [
        msg(
            "embedcore's {language} list ({number:,} words)",
            language=LANGUAGES[code],
            number=len(stop_words_of(code)),
        )
        for code in whole
    ]
    own = sorted(words.difference(*map(stop_words_of, whole)))
    lists += _quoted(own) if len(own) <= MAX_LISTED else [msg("{number:,} chosen words", number=len(own))]
    return msg("These stop words were removed: {lists}.", lists=lists)


def _amount(tokens: int, sentence_count: int) -> dict[str, str]:
    return {
        "tokens": msg_n("{count:,} token", "{count:,} tokens", tokens),
        "sentences": msg_n("{count:,} sentence", "{count:,} sentences", sentence_count),
    }


def _about_size(text: CorpusMetadata) -> str:
    words = msg_n("{count:,} distinct word", "{count:,} distinct words", text.words)
    whole = msg(
        "After preprocessing, the corpus had {tokens} in {sentences}, and {words}.",
        words=words,
        **_amount(text.tokens, text.sentences),
    )
    if not text.is_subset:
        return whole
    subset = msg(
        "Only a fixed random sample of its sentences was used, cut off at {tokens} ({sentences}).",
        **_amount(text.used_tokens, text.used_sentences),
    )
    return sentences(whole, subset)


def _about_vocabulary(facts: RunMetadata) -> str:
    words = msg_n("{count:,} word", "{count:,} words", facts.words)
    if (least := facts.values["min_count"]) == 1:
        return msg("The minimum count was 1, so the vocabulary had {words}.", words=words)
    return msg(
        "Words with fewer than {least:,} occurrences were left out, so the vocabulary had {words}.",
        least=least,
        words=words,
    )


def _about_warm_start(facts: RunMetadata, earlier: str) -> str:
    least = facts.values["min_count"]
    return sentences(
        msg("Training continued from the vectors “{earlier}”.", earlier=earlier),
        msg("Words with fewer than {least:,} occurrences in the corpus were not trained.", least=least)
        if least > 1
        else None,
        msg_n(
            "With the words of the earlier vectors, the vocabulary had {count:,} word.",
            "With the words of the earlier vectors, the vocabulary had {count:,} words.",
            facts.words,
        ),
        msg(
            "New words were initialised from their contexts, and the updates to earlier words were "
            "scaled down."
        ),
    )


def _about_software(facts: RunMetadata) -> str:
    if not facts.versions:
        return msg("The software was embedcore; its version was not recorded.")
    listed = [f"{name} {version}" for name, version in facts.versions.items()]
    return msg("The software was {versions}.", versions=listed)


def about_imported(vectors: Vectors, name: str) -> str:
    origin = vectors.origin
    size: str = msg_n(
        "“{name}” has {count:,} vector of dimension {dim:,}.",
        "“{name}” has {count:,} vectors of dimension {dim:,}.",
        len(vectors),
        name=name,
        dim=vectors.dim,
    )
    if origin.settings.get(FIRST_WORDS):
        size = sentences(size, msg("They are the first words of the file, and the rest was not read."))
    elif INIT not in origin.settings:  # or its vocabulary and vectors are not those of one corpus
        # A saved run tells all but its corpus's size, unless it is of a task, or of another release.
        with contextlib.suppress(KeyError, InputError):
            facts = RunMetadata.of(vectors, None)
            return sentences(size, paragraph(facts, origin.source, Provenance(), origin.preparation))
    return sentences(size, _about_origin(origin))


def _about_origin(origin: Origin) -> str:
    if origin.method == DEBIASED:
        settings = {name: value for name, value in origin.settings.items() if name != PAIRS}
        method = settings.pop(EARLIER_METHOD, DEBIASED)
        earlier = (
            None if method == DEBIASED else _about_origin(replace(origin, method=method, settings=settings))
        )
        return sentences(earlier, about_debiased(origin))
    if origin.method == ENCODER:
        return msg(
            "Each vector is the mean of the input embeddings of the word's pieces in {model}.",
            model=origin.source,
        )
    if origin.method != Origin().method:
        values = [
            f"{name} = {value}" for name, value in origin.settings.items() if name not in (FIRST_WORDS, INIT)
        ]
        return sentences(
            msg(
                "The vectors were made by embedcore's method “{method}” from the corpus “{source}”.",
                method=origin.method,
                source=origin.source,
            ),
            msg("The settings were {settings}.", settings=values) if values else None,
            msg("Training continued from earlier vectors.") if INIT in origin.settings else None,
        )
    for key, download in DOWNLOADS.items():
        if key.startswith("glove-") and origin.source in (key, download.file_name):
            return msg(
                "They were read from “{file}”, the pretrained GloVe vectors ({work}) from Wikipedia and "
                "Gigaword that gensim-data distributes. Licence: {licence}.",
                file=origin.source,
                work=citations.GLOVE,
                licence=download.licence,
            )
    if not origin.source:
        return msg("Their corpus, method and settings are not known.")
    return msg(
        "They were read from “{file}”, which does not record their corpus, method or settings.",
        file=origin.source,
    )
