"""What the methods paragraphs share: the works that they cite, and sentences on training."""

from collections.abc import Iterator
from dataclasses import dataclass

from embedcore.messages import Message, msg, msg_n, sentences
from embedcore.training.settings import WindowSettings


@dataclass(frozen=True)
class Reference:
    authors: str  # as the text names them
    year: str
    listed_authors: str
    title: str
    venue: str

    def __str__(self) -> str:
        return f"{self.authors}, {self.year}"

    @property
    def entry(self) -> str:
        return f"{self.listed_authors} ({self.year}). {self.title}. {self.venue}."


def _cited(value: object) -> Iterator[Reference]:
    if isinstance(value, Reference):
        yield value
    elif isinstance(value, Message | list):
        for part in value.values.values() if isinstance(value, Message) else value:
            yield from _cited(part)


def references_in(text: str) -> list[str]:
    """An entry for each work that the text cites, in alphabetical order."""
    return sorted({reference.entry for reference in _cited(text)})


WORD2VEC = Reference(
    "Mikolov et al.",
    "2013a",
    "Mikolov, T., Chen, K., Corrado, G., & Dean, J.",
    "Efficient estimation of word representations in vector space",
    "arXiv:1301.3781",
)  # not translated
NEGATIVE_SAMPLING = Reference(
    "Mikolov et al.",
    "2013b",
    "Mikolov, T., Sutskever, I., Chen, K., Corrado, G., & Dean, J.",
    "Distributed representations of words and phrases and their compositionality",
    "Advances in Neural Information Processing Systems, 26, 3111–3119",
)  # not translated
POSITIONS = Reference(
    "Ling et al.",
    "2015",
    "Ling, W., Dyer, C., Black, A., & Trancoso, I.",
    "Two/too simple adaptations of word2vec for syntax problems",
    "Proceedings of NAACL-HLT 2015, 1299–1304",
)  # not translated
RANKING = Reference(
    "Collobert and Weston",
    "2008",
    "Collobert, R., & Weston, J.",
    "A unified architecture for natural language processing: Deep neural networks with multitask learning",
    "Proceedings of the 25th International Conference on Machine Learning, 160–167",
)  # not translated
ADAGRAD = Reference(
    "Duchi et al.",
    "2011",
    "Duchi, J., Hazan, E., & Singer, Y.",
    "Adaptive subgradient methods for online learning and stochastic optimization",
    "Journal of Machine Learning Research, 12, 2121–2159",
)  # not translated
COOCCURRENCE = Reference(
    "Lund and Burgess",
    "1996",
    "Lund, K., & Burgess, C.",
    "Producing high-dimensional semantic spaces from lexical co-occurrence",
    "Behavior Research Methods, Instruments, & Computers, 28(2), 203–208",
)  # not translated
IDF = Reference(
    "Spärck Jones",
    "1972",
    "Spärck Jones, K.",
    "A statistical interpretation of term specificity and its application in retrieval",
    "Journal of Documentation, 28(1), 11–21",
)  # not translated
PMI = Reference(
    "Church and Hanks",
    "1990",
    "Church, K. W., & Hanks, P.",
    "Word association norms, mutual information, and lexicography",
    "Computational Linguistics, 16(1), 22–29",
)  # not translated
PMI_OPTIONS = Reference(
    "Levy et al.",
    "2015",
    "Levy, O., Goldberg, Y., & Dagan, I.",
    "Improving distributional similarity with lessons learned from word embeddings",
    "Transactions of the Association for Computational Linguistics, 3, 211–225",
)  # not translated
RANDOMISED_SVD = Reference(
    "Halko et al.",
    "2011",
    "Halko, N., Martinsson, P. G., & Tropp, J. A.",
    "Finding structure with randomness: Probabilistic algorithms for constructing approximate matrix "
    "decompositions",
    "SIAM Review, 53(2), 217–288",
)  # not translated
NORMALISED_PMI = Reference(
    "Bouma",
    "2009",
    "Bouma, G.",
    "Normalized (pointwise) mutual information in collocation extraction",
    "Proceedings of the Biennial GSCL Conference 2009, 31–40",
)  # not translated
WORDNET = Reference(
    "Miller",
    "1995",
    "Miller, G. A.",
    "WordNet: A lexical database for English",
    "Communications of the ACM, 38(11), 39–41",
)  # not translated
MOVIE_REVIEWS = Reference(
    "Pang and Lee",
    "2004",
    "Pang, B., & Lee, L.",
    "A sentimental education: Sentiment analysis using subjectivity summarization based on minimum cuts",
    "Proceedings of the 42nd Annual Meeting of the Association for Computational Linguistics, 271–278",
)  # not translated
GLOVE = Reference(
    "Pennington et al.",
    "2014",
    "Pennington, J., Socher, R., & Manning, C. D.",
    "GloVe: Global vectors for word representation",
    "Proceedings of EMNLP 2014, 1532–1543",
)  # not translated
SUBWORDS = Reference(
    "Bojanowski et al.",
    "2017",
    "Bojanowski, P., Grave, E., Joulin, A., & Mikolov, T.",
    "Enriching word vectors with subword information",
    "Transactions of the Association for Computational Linguistics, 5, 135–146",
)  # not translated
HIERARCHICAL_SOFTMAX = Reference(
    "Morin and Bengio",
    "2005",
    "Morin, F., & Bengio, Y.",
    "Hierarchical probabilistic neural network language model",
    "Proceedings of the Tenth International Workshop on Artificial Intelligence and Statistics, 246–252",
)  # not translated


ROWWISE_ADAGRAD = msg("Adagrad ({work}) with one scale for each row", work=ADAGRAD)


def about_training(settings: WindowSettings, optimiser: str) -> str:
    return msg_n(
        "Training ran for {count:,} epoch of {optimiser}, with a learning rate that fell linearly from {lr} "
        "to 0.",
        "Training ran for {count:,} epochs of {optimiser}, with a learning rate that fell linearly from {lr} "
        "to 0.",
        settings.epochs,
        optimiser=optimiser,
        lr=settings.lr,
    )


def about_seed(settings: WindowSettings, device: str, by_kernel: bool, repeatable: int) -> str:
    """Where it ran, and whether it can be repeated exactly, as it can on up to `repeatable` threads."""
    if device != "cpu":
        return msg(
            "It ran on a GPU ({device}) with seed {seed}. A GPU adds numbers in no fixed order, so a repeat "
            "gives similar vectors, not identical ones.",
            device=device,
            seed=settings.seed,
        )
    where = msg_n(
        "It ran on {count} CPU thread with seed {seed}.",
        "It ran on {count} CPU threads with seed {seed}.",
        settings.threads,
        seed=settings.seed,
    )
    if settings.threads <= repeatable:
        repeat = msg("A repeat on the same machine and software gives identical vectors.")
    elif by_kernel:
        repeat = msg(
            "With this many threads, each updates the vectors without locks, so a repeat gives similar "
            "vectors, not identical ones."
        )
    else:
        repeat = msg("Several threads may add numbers in another order, so a repeat need not be identical.")
    return sentences(where, repeat)
