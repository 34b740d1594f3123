"""The glossary's terms for maps, evaluation and classification."""

from embedcore.messages import msg
from embedui.widgets.glossary.term import Term

TITLE = msg("Maps and evaluation")
TERMS = (
    Term(
        msg(
            "principal component analysis (PCA) | principal component = Projects vectors onto the directions"
            " in which they vary most. The projection is linear, so parallel differences stay parallel."
        )
    ),
    Term(
        msg(
            "t-SNE = A way to draw vectors in two dimensions that tries to keep near neighbours together. "
            "The distances between clusters, and the axes, have no reliable meaning."
        )
    ),
    Term(
        msg(
            "UMAP = A way to draw vectors in few dimensions by laying out the graph of their nearest "
            "neighbours. As in t-SNE, long distances are not reliable."
        )
    ),
    Term(
        msg(
            "trustworthiness = How far the neighbours on a map are also neighbours in the original space: 1 "
            "if all are, and about 0.5 for a random map."
        )
    ),
    Term(
        msg(
            "k-means | clustering = Clustering sorts points into groups of similar ones. k-means makes k "
            "groups, with each point in the group whose mean is nearest."
        )
    ),
    Term(
        msg(
            "Procrustes alignment | Procrustes | alignment = Rotating one embedding X to lie as close as "
            "possible to another, Y, so that their vectors can be compared. The orthogonal matrix R changes "
            "no cosine within X."
        ),
        "argmin_{R} ‖XR − Y‖, R^{T}R = I",
    ),
    Term(
        msg(
            "intrinsic evaluation | extrinsic evaluation = Intrinsic evaluation scores the vectors "
            "themselves, as on word similarity or analogies. Extrinsic evaluation scores a real task that "
            "uses them."
        )
    ),
    Term(msg("coverage = The share of a test's items whose words are all in the vocabulary.")),
    Term(
        msg(
            "baseline = A simple method whose score a better method should beat, such as always guessing the"
            " most frequent class."
        )
    ),
    Term(
        msg(
            "training set | validation set | test set | held-out = A model learns from the training set, and"
            " its settings are chosen on the validation set. The test set is held out until the end, to "
            "measure it on unseen data."
        )
    ),
    Term(
        msg(
            "cross-validation = Splitting the data into parts (folds), and testing on each part with a model"
            " that was trained on the others."
        )
    ),
    Term(
        msg(
            "logistic regression = A linear classifier. It multiplies a text's vector x by learned weights "
            "W, and a softmax turns the scores into class probabilities."
        ),
        "P = softmax(Wx + b)",
    ),
    Term(
        msg(
            "support vector machine (SVM) = A linear classifier whose weights separate a class from the rest "
            "by as wide a margin as they can. Only the texts on the wrong side of the margin shape it."
        )
    ),
    Term(msg("bigram = Two tokens in a row, such as “not good”. Bigrams keep some of the word order.")),
    Term(msg("accuracy | accuracies = The share of all items that were answered correctly.")),
    Term(
        msg(
            "precision = Of the items that were put in a class, the share that truly belong to it. TP counts"
            " true positives, and FP false positives."
        ),
        "TP / (TP + FP)",
    ),
    Term(
        msg(
            "recall = Of the items that truly belong to a class, the share that were found. TP counts true "
            "positives, and FN false negatives."
        ),
        "TP / (TP + FN)",
    ),
    Term(
        msg(
            "F1 score | F1 = The harmonic mean of precision P and recall R. Macro F1 is the mean of the "
            "classes' F1 scores."
        ),
        "F_{1} = 2PR / (P + R)",
    ),
    Term(
        msg(
            "confusion matrix = A table that counts, for each true class, how many items were put in each "
            "predicted class."
        )
    ),
    Term(
        msg(
            "Jaccard similarity | Jaccard = The overlap of two sets A and B: the items in both, as a share "
            "of the items in either."
        ),
        "|A ∩ B| / |A ∪ B|",
    ),
    Term(
        msg(
            "word sense disambiguation (WSD) = Deciding which of a word's senses is meant in a given "
            "sentence."
        )
    ),
    Term(
        msg(
            "benchmark = A published set of test items with right answers, on which different models can be"
            " compared."
        )
    ),
    Term(
        msg(
            "WordSim-353 = A benchmark of 353 English word pairs, which people rated from 0 to 10 for how "
            "related they are (Finkelstein et al., 2002)."
        )
    ),
    Term(
        msg(
            "SimLex-999 = A benchmark of 999 English word pairs, which people rated for similarity of "
            "meaning. Words that are only related, such as “coffee” and “cup”, get low ratings (Hill et "
            "al., 2015)."
        )
    ),
    Term(
        msg(
            "3CosAdd = The usual rule for answering “a is to b as c is to what?”. It chooses the word x "
            "with the highest sum of three cosines."
        ),
        "cos(x, b) − cos(x, a) + cos(x, c)",
    ),
    Term(
        msg(
            "3CosMul = A rule for analogies that multiplies and divides the three cosines, each rescaled to"
            " lie from 0 to 1, so that no one of them dominates. The tiny ε prevents division by 0."
        ),
        "cos(x, b) · cos(x, c) / (cos(x, a) + ε)",
    ),
    Term(
        msg(
            "top-1 accuracy | top-5 accuracy = The share of items whose right answer is the model's first "
            "answer (top-1), or among its first five (top-5)."
        )
    ),
    Term(
        msg(
            "silhouette score = How well points are clustered, from −1 to 1. It compares a point's mean "
            "distance a to its own cluster with its mean distance b to the nearest other cluster."
        ),
        "(b − a) / max(a, b)",
    ),
)
