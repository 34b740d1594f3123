"""The works that the methods paragraphs on bias cite."""

from embedcore.methods.citations import Reference

WEAT = Reference(
    "Caliskan et al.",
    "2017",
    "Caliskan, A., Bryson, J. J., & Narayanan, A.",
    "Semantics derived automatically from language corpora contain human-like biases",
    "Science, 356(6334), 183–186",
)  # not translated
HARD_DEBIASING = Reference(
    "Bolukbasi et al.",
    "2016",
    "Bolukbasi, T., Chang, K.-W., Zou, J., Saligrama, V., & Kalai, A.",
    "Man is to computer programmer as woman is to homemaker? Debiasing word embeddings",
    "Advances in Neural Information Processing Systems, 29, 4349–4357",
)  # not translated
REMAINING_BIAS = Reference(
    "Gonen and Goldberg",
    "2019",
    "Gonen, H., & Goldberg, Y.",
    "Lipstick on a pig: Debiasing methods cover up systematic gender biases in word embeddings but do not "
    "remove them",
    "Proceedings of NAACL-HLT 2019, 609–614",
)  # not translated
ORIGINS_OF_BIAS = Reference(
    "Brunet et al.",
    "2019",
    "Brunet, M.-E., Alkalay-Houlihan, C., Anderson, A., & Zemel, R.",
    "Understanding the origins of bias in word embeddings",
    "Proceedings of the 36th International Conference on Machine Learning, 803–811",
)  # not translated
EXPANDED_INTERVAL = Reference(
    "Hesterberg",
    "2015",
    "Hesterberg, T. C.",
    "What teachers should know about the bootstrap: Resampling in the undergraduate statistics curriculum",
    "The American Statistician, 69(4), 371–386",
)  # not translated
