"""The glossary's terms for statistics and bias."""

from embedcore.messages import msg
from embedui.widgets.glossary.term import Term

TITLE = msg("Statistics and bias")
TERMS = (
    Term(
        msg(
            "Spearman's correlation | Spearman’s correlation | Spearman | rank correlation = The correlation"
            " between two rankings of the same items: 1 if they agree, 0 if they are unrelated, and −1 if "
            "one is the reverse of the other."
        )
    ),
    Term(
        msg("standard deviation = How far n values x typically lie from their mean x̄."),
        "√(Σ (x_{i} − x̄)^{2} / (n − 1))",
    ),
    Term(
        msg(
            "confidence interval | 95% interval = A range that shows the uncertainty of an estimate. If the "
            "study were repeated on new samples, about 95% of the 95% confidence intervals would contain the"
            " true value."
        )
    ),
    Term(
        msg(
            "bootstrap = Estimating uncertainty by drawing new samples from the data with replacement, and "
            "computing the result again on each."
        )
    ),
    Term(
        msg(
            "permutation test | permutation = A test that shuffles the group labels many times, and asks how"
            " often the shuffled data differ as much as the real groups do."
        )
    ),
    Term(
        msg(
            "null distribution | null hypothesis = The values that a statistic would take by chance alone, "
            "if there were no real difference (the null hypothesis)."
        )
    ),
    Term(
        msg(
            "p-value = The probability of a result at least this extreme if there were no real difference. "
            "It is not the probability that there is no difference."
        )
    ),
    Term(
        msg(
            "false discovery rate (FDR) | q-value = The expected share of false alarms among the results "
            "that are reported as significant. A result's q-value is the lowest such rate at which it would "
            "be reported."
        )
    ),
    Term(
        msg(
            "effect size = How large a difference is, apart from how certain it is. A common measure is d, "
            "the difference of two means m divided by the standard deviation s."
        ),
        "d = (m_{1} − m_{2}) / s",
    ),
    Term(
        msg(
            "independent unit = The piece of data that is shuffled or resampled whole, such as a document or"
            " an author, because its sentences resemble each other."
        )
    ),
    Term(
        msg(
            "strata | stratum | stratified = Groups, such as genres, within which the data are compared, "
            "shuffled or split separately, so that differences between the groups do not affect the result."
        )
    ),
    Term(
        msg(
            "semantic shift | semantic change = A difference in how a word is used between two corpora or "
            "periods, measured by how much its contexts differ."
        )
    ),
    Term(
        msg(
            "stability = How well a result, such as a word's neighbours, holds when the model is trained "
            "again with another seed or on resampled text."
        )
    ),
    Term(
        msg(
            "word embedding association test (WEAT) | word-embedding association test = A test of whether "
            "two lists of target words, such as careers and family words, differ in how near they are to two"
            " lists of attribute words, A and B. It compares the lists' mean association s (Caliskan et al.,"
            " 2017)."
        ),
        "s(w) = Σ_{a} cos(w, a) / |A| − Σ_{b} cos(w, b) / |B|",
    ),
    Term(
        msg(
            "social bias | gender bias | stereotype = An association between a social group and a trait or "
            "role, which word vectors learn from the text that they are trained on."
        )
    ),
    Term(
        msg(
            "debiasing | debiased | bias direction = Removing from a word's vector v its component along a "
            "unit bias direction g, such as he − she. The bias can often still be recovered from the word's "
            "neighbours."
        ),
        "v ← v − (v · g) g",
    ),
    Term(
        msg(
            "statistical significance | significant | significantly = A difference is significant if chance"
            " alone would rarely give one so large: its 95% interval excludes 0, or its p is below 0.05. A "
            "difference that is not significant may still be real."
        )
    ),
    Term(
        msg(
            "correlation = How closely two quantities follow a straight line: 1 if they rise together "
            "exactly, 0 if there is no such trend, and −1 if one falls as the other rises."
        )
    ),
    Term(
        msg(
            "percentage point = The unit of a difference between two percentages. From 60% to 65% is 5 "
            "percentage points."
        )
    ),
    Term(
        msg(
            "prediction interval = A range in which the next measurement is expected to fall. It is wider "
            "than a confidence interval for the mean."
        )
    ),
    Term(
        msg(
            "design effect = How many times larger a result's variance is because related texts resemble "
            "each other. It is 1 if they are independent."
        )
    ),
    Term(
        msg(
            "multiple comparisons = Making many tests at once, so that some come out significant by chance."
            " A correction makes each test stricter."
        )
    ),
)
