"""Words by sentences, weighted by TF-IDF."""

from dataclasses import dataclass

from embedcore.counts.cooccurrence import word_by_sentence
from embedcore.counts.weighting import tfidf
from embedcore.errors import InputError
from embedcore.messages import msg
from embedcore.methods import citations
from embedcore.methods.base import CountMethod, Plan
from embedcore.training.settings import MIN_COUNT, Settings, setting
from embedcore.vectors.word_table import Matrix


@dataclass(frozen=True)
class TfidfSettings(Settings):
    min_count: int = setting(MIN_COUNT)


class Tfidf(CountMethod[TfidfSettings]):
    name = "tfidf"
    label = msg("TF-IDF")
    about = msg(
        "Each word's vector has one dimension for each sentence, weighted by term frequency "
        "times inverse document frequency."
    )
    settings = TfidfSettings
    reference = citations.IDF

    def memory(self, plan: Plan[TfidfSettings]) -> float:
        return 48 * plan.corpus.token_count + 16 * (plan.corpus.sentence_count + len(plan.corpus.vocabulary))

    def seconds(self, plan: Plan[TfidfSettings]) -> float:
        return 400 * plan.corpus.token_count / 1e9

    def matrix(self, plan: Plan[TfidfSettings]) -> Matrix:
        if not (matrix := tfidf(word_by_sentence(plan.corpus, len(plan.vocabulary)))).nnz:
            raise InputError(
                "Every TF-IDF vector would be zero, because every word is in every sentence. Use a text with "
                "several different sentences."
            )
        return matrix

    def describe(self, settings: TfidfSettings, device: str) -> str:
        return msg(
            "Each word's vector holds its TF-IDF weight ({work}) in every sentence that it occurs in, "
            "(1 + log₁₀ count) · log₁₀(N / df), with each sentence taken as a document.",
            work=self.reference,
        )


TFIDF = Tfidf()
