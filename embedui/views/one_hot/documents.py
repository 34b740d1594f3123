"""A query and documents in the words of the chosen vectors."""

from embedcore.counts.examples import passage_with
from embedcore.text.tokenise import tokenise
from embedui.session.vectors_ref import VectorsRef

DOCUMENTS = 5


def own_search(choice: VectorsRef) -> tuple[str, str]:
    """One document has a word like the query's, and if it can be helped none has that word itself."""
    query, alike, *others = choice.examples
    topics = [alike, *others[::2]][:DOCUMENTS]
    if corpus := choice.corpus():
        passages = [passage_with(corpus, word, query) for word in topics if word in corpus.vocabulary.index]
    else:  # without their text, a word and its neighbours stand in for a sentence
        vectors = choice.vectors()
        passages = [
            [word, *(near for near, _ in vectors.neighbours(word, 4) if near != query)] for word in topics
        ]
    return query, "\n".join(dict.fromkeys(map(" ".join, passages)))


def words_in(text: str, choice: VectorsRef) -> list[str]:
    """Prepared as the vectors' own text was. A word of theirs stays whole."""
    if not choice.needs_own_examples:
        return tokenise(text)
    corpus = choice.corpus()
    known, cut = (corpus.vocabulary.index, corpus.tokenise) if corpus else (choice.vectors().index, tokenise)
    return [word for piece in text.split() for word in ([piece] if piece in known else cut(piece))]
