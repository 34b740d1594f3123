"""The glossary's terms for text, counts and vectors."""

from embedcore.messages import msg
from embedui.widgets.glossary.term import Term

TITLE = msg("Text and vectors")
TERMS = (
    Term(
        msg(
            "word embedding | word vector | embedding = A list of numbers that stands for a word. Words that"
            " are used in similar ways get similar lists. “Word vector” and “word embedding” mean the same "
            "thing."
        )
    ),
    Term(msg("corpus | corpora = The collection of texts that a model is trained on.")),
    Term(
        msg(
            "token = One occurrence of a word or symbol in a text. “The cat saw the dog” has five tokens and"
            " four different words."
        )
    ),
    Term(
        msg(
            "tokenisation | tokeniser | word segmentation = Splitting a text into tokens. Chinese has no "
            "spaces, so a segmenter must find where each word ends."
        )
    ),
    Term(
        msg(
            "vocabulary | vocabularies = The set of different words that a model has vectors for. Its size "
            "is written |V|."
        )
    ),
    Term(
        msg("minimum count = The fewest times that a word must occur in the corpus to be in the vocabulary.")
    ),
    Term(
        msg(
            "stop word = A very frequent word, such as “the” or “of”, that says little about the topic and "
            "is often removed."
        )
    ),
    Term(
        msg(
            "dimension = One of the numbers in a vector. A vector of 100 dimensions is a list of 100 numbers."
        )
    ),
    Term(
        msg(
            "one-hot vector | one-hot | localist = A vector with a 1 in the word's own dimension and 0 in "
            "all others. Any two different words then have a dot product of 0."
        )
    ),
    Term(
        msg(
            "sparse vector | sparse = A vector in which most numbers are 0, such as a row of counts. In a "
            "dense vector, few or none are 0."
        )
    ),
    Term(
        msg(
            "dot product = Multiply two vectors dimension by dimension, and add the results. It is large "
            "when the vectors are long and point the same way."
        ),
        "u · v = Σ_{i} u_{i} v_{i}",
    ),
    Term(
        msg(
            "cosine similarity | cosine similarities | cosine = The cosine of the angle between two vectors:"
            " 1 for the same direction, 0 for a right angle, and −1 for opposite directions. ‖u‖ is the "
            "length of u."
        ),
        "cos(u, v) = u · v / (‖u‖ ‖v‖)",
    ),
    Term(
        msg(
            "Euclidean distance = The length of the straight line between two points. Unlike the cosine, it "
            "depends on the vectors' lengths."
        ),
        "‖u − v‖ = √(Σ_{i} (u_{i} − v_{i})^{2})",
    ),
    Term(msg("unit vector = A vector divided by its own length, so that its length is 1."), "v / ‖v‖"),
    Term(
        msg(
            "nearest neighbour | neighbour = One of the words whose vectors have the highest cosine "
            "similarity with a given word's vector."
        )
    ),
    Term(
        msg(
            "analogy | analogies = A question of the form “a is to b as c is to what?”. The usual answer is "
            "the word x nearest to b − a + c, leaving out those three words."
        ),
        "argmax_{x} cos(x, b − a + c)",
    ),
    Term(
        msg(
            "distributional hypothesis | distributional semantics = The idea that words which occur in "
            "similar contexts have similar meanings."
        )
    ),
    Term(msg("centre word = The word in the middle of a context window. Its vector is written v.")),
    Term(
        msg(
            "context word | outside word = A word in the window around the centre word. In word2vec its "
            "vector is written u."
        )
    ),
    Term(
        msg(
            "context window | window = The words within a fixed distance to the left and right of the centre"
            " word."
        )
    ),
    Term(
        msg(
            "co-occurrence matrix | co-occurrence = A table that counts how often each word (row) has each "
            "other word (column) in its context window."
        )
    ),
    Term(
        msg(
            "pointwise mutual information (PMI) = How much more often a word w and a context word c occur "
            "together than they would if they were independent. 0 means just as often."
        ),
        "PMI(w, c) = log_{2} [P(w, c) / (P(w) P(c))]",
    ),
    Term(
        msg(
            "positive PMI (PPMI) | positive pointwise mutual information = Pointwise mutual information with"
            " every negative value set to 0, because counts are too small to estimate those well."
        ),
        "PPMI(w, c) = max(PMI(w, c), 0)",
    ),
    Term(
        msg(
            "singular value decomposition (SVD) | singular value = A way to write a matrix X as a product of"
            " three matrices. Keeping only the k largest singular values in S gives the best approximation "
            "of rank k, and short dense vectors."
        ),
        "X ≈ U_{k} S_{k} V_{k}^{T}",
    ),
    Term(
        msg(
            "TF-IDF = Term frequency times inverse document frequency: a weight that is high for a word that"
            " is frequent in one document and rare in others. The word occurs n times in the document, and "
            "in df of the N documents. This is one of several common forms."
        ),
        "(1 + log_{10} n) · log_{10}(N / df)",
    ),
    Term(
        msg("bag of words = A text represented only by how often each word occurs in it. Word order is lost.")
    ),
    Term(
        msg(
            "WordNet = A dictionary of English, made by hand at Princeton, that groups words into synsets "
            "and links those by meaning."
        )
    ),
    Term(msg("synset = A set of synonyms that share one sense in WordNet, such as “car” and “automobile”.")),
    Term(
        msg(
            "hypernym | hyponym = A hypernym is a more general word: “animal” is a hypernym of “dog”, and "
            "“dog” is a hyponym of “animal”."
        )
    ),
    Term(
        msg(
            "word sense | polysemy | polysemous = One of a word's meanings. “Bank” has a money sense and a "
            "river sense, so it is polysemous."
        )
    ),
    Term(
        msg(
            "embedding matrix | embedding layer = The matrix that has one row for each word of the "
            "vocabulary. That row is the word's vector."
        )
    ),
    Term(
        msg(
            "out-of-vocabulary word (OOV) | out-of-vocabulary | unseen word = A word that is not in a "
            "model's vocabulary, because the corpus had it too rarely or not at all."
        )
    ),
    Term(
        msg(
            "distributed representation = A vector that spreads a word's meaning over many dimensions, each"
            " of which is shared by many words."
        )
    ),
    Term(
        msg(
            "basis vocabulary = The context words that are counted. Each has a column of the co-occurrence "
            "matrix."
        )
    ),
    Term(
        msg(
            "shifted PMI = Pointwise mutual information minus the logarithm of a constant k. Skip-gram with"
            " k negative samples learns dot products that approach it (Levy and Goldberg, 2014)."
        ),
        "PMI(w, c) − log k",
    ),
    Term(msg("seed word = One of the few words from which a longer word list is grown.")),
)
