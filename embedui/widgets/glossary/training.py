"""The glossary's terms for models and training."""

from embedcore.messages import msg
from embedui.widgets.glossary.term import Term

TITLE = msg("Models and training")
TERMS = (
    Term(
        msg(
            "word2vec = Two models, skip-gram and CBOW, that learn word vectors by predicting words from the"
            " words near them (Mikolov et al., 2013)."
        )
    ),
    Term(
        msg("skip-gram = The word2vec model that uses the centre word c to predict each context word o."),
        "P(o | c) = exp(u_{o} · v_{c}) / Σ_{w} exp(u_{w} · v_{c})",
    ),
    Term(
        msg(
            "continuous bag of words (CBOW) | continuous bag-of-words = The word2vec model that uses the "
            "mean or sum of the context words' vectors to predict the centre word."
        )
    ),
    Term(
        msg(
            "GloVe = A model that fits the dot product of a word vector w and a context vector w̃, plus two "
            "bias terms, to the logarithm of their co-occurrence count X. The weight f makes rare pairs "
            "count less (Pennington et al., 2014)."
        ),
        "J = Σ_{ij} f(X_{ij}) (w_{i} · w̃_{j} + b_{i} + b̃_{j} − log X_{ij})^{2}",
    ),
    Term(
        msg(
            "fastText = A model that builds each word's vector from the vectors of its subwords (character "
            "n-grams), so that a word it has never seen still gets a vector."
        )
    ),
    Term(
        msg(
            "n-gram = A run of n characters or words. The character 3-grams of “ship” include “shi” and "
            "“hip”."
        )
    ),
    Term(
        msg(
            "softmax = Turns any scores s into probabilities that are positive and add up to 1. A higher "
            "score gets a higher probability."
        ),
        "softmax(s)_{i} = exp(s_{i}) / Σ_{j} exp(s_{j})",
    ),
    Term(
        msg("sigmoid = The function σ, which turns any score into a probability between 0 and 1."),
        "σ(x) = 1 / (1 + e^{−x})",
    ),
    Term(
        msg(
            "likelihood = The probability that the model gives to the observed text, seen as a function of "
            "its parameters. Training tries to raise it."
        )
    ),
    Term(
        msg(
            "loss function | loss | objective function = The number J that training tries to make small. It "
            "measures how wrong the model's predictions are."
        )
    ),
    Term(
        msg(
            "cross-entropy = The loss that is minus the logarithm of the probability given to the right "
            "answer y. It is 0 when that probability is 1."
        ),
        "J = −log P(y)",
    ),
    Term(
        msg(
            "hinge loss = A loss that is 0 once the right example's score s⁺ beats the wrong example's score"
            " s⁻ by the margin m."
        ),
        "J = max(0, m − s^{+} + s^{−})",
    ),
    Term(
        msg(
            "gradient = The vector of the loss's partial derivatives with respect to the parameters θ. It "
            "points in the direction in which the loss rises fastest."
        ),
        "∇J = (∂J/∂θ_{1}, …, ∂J/∂θ_{n})",
    ),
    Term(
        msg(
            "stochastic gradient descent (SGD) | gradient descent = Training by many small steps against the"
            " gradient, with learning rate α. “Stochastic” means that each step uses one example or a small "
            "batch."
        ),
        "θ ← θ − α ∇J",
    ),
    Term(
        msg(
            "learning rate = The number α that scales each step of gradient descent. If it is too low, "
            "training is slow; if it is too high, the loss can grow."
        )
    ),
    Term(
        msg(
            "Adagrad = Gradient descent in which a parameter's steps shrink as its past gradients g add up, "
            "so that rare words keep larger steps."
        ),
        "θ ← θ − α g / √(Σ g^{2})",
    ),
    Term(msg("epoch = One pass of training over all the training data.")),
    Term(
        msg(
            "random seed | seed = The number that starts the random number generator. The same seed gives "
            "the same random choices."
        )
    ),
    Term(
        msg(
            "negative sampling | negative sample | noise word = A cheap substitute for the softmax. The "
            "model learns to tell the true context word o from a few words k that are drawn at random, the "
            "negative samples."
        ),
        "J = −log σ(u_{o} · v_{c}) − Σ_{k} log σ(−u_{k} · v_{c})",
    ),
    Term(
        msg(
            "subsampling = Dropping occurrences of very frequent words at random before training on them. A "
            "word that makes up a share f of the text is kept with this probability, where t is the "
            "threshold."
        ),
        "min(1, √(t / f) + t / f)",
    ),
    Term(
        msg(
            "hierarchical softmax = A substitute for the softmax in which the words are the leaves of a "
            "binary tree. A word's probability is the product of the left-or-right decisions at the nodes n "
            "on its path."
        ),
        "P(o | c) = Π_{n} σ(±u_{n} · v_{c})",
    ),
    Term(
        msg(
            "Huffman tree = The binary tree that gives frequent words short paths, so that the average path "
            "is as short as possible."
        )
    ),
    Term(
        msg(
            "encoder | transformer | BERT = A neural network, such as BERT, that reads a whole sentence and "
            "gives each token a vector."
        )
    ),
    Term(
        msg(
            "contextual embedding | contextual vector = A vector for one use of a word, which depends on its"
            " sentence. A static embedding gives a word the same vector everywhere."
        )
    ),
    Term(
        msg(
            "subword | word piece = A part of a word that has a vector of its own. In fastText it is a "
            "character n-gram. In an encoder it is a token, and a rare word is split into several."
        )
    ),
    Term(
        msg(
            "pretrained | pretraining = Already trained on a large general corpus, before being used for a "
            "particular task."
        )
    ),
    Term(
        msg(
            "transfer learning = Using what a model learned on one task, such as its word vectors, as the "
            "starting point for another task."
        )
    ),
    Term(
        msg(
            "fine-tuning | fine-tuned | frozen = Fine-tuning continues training pretrained vectors on a new"
            " task. Frozen vectors stay as they are, and only the rest of the model learns."
        )
    ),
    Term(
        msg(
            "multi-task learning | multi-task = Training one model on several tasks at once, so that they "
            "share parameters such as the word vectors."
        )
    ),
    Term(
        msg(
            "overfitting | overfit = Learning accidents of the training data, so that a model scores well on"
            " it and worse on new data."
        )
    ),
    Term(
        msg(
            "training run | this run | each run | every run = One model that was trained on one corpus with"
            " one choice of settings, and the word vectors that it gave."
        )
    ),
    Term(
        msg(
            "parameter = A number that training adjusts, such as one dimension of one word's vector. θ "
            "stands for all of them."
        )
    ),
    Term(
        msg(
            "random initialisation | randomly initialised = Starting training from vectors of small random "
            "numbers, and not from pretrained vectors."
        )
    ),
    Term(
        msg(
            "bias term = A learned number that is added to a score whatever the input is. It has nothing to"
            " do with social bias."
        )
    ),
    Term(
        msg(
            "noise distribution = The probabilities with which negative samples are drawn: each word's "
            "count to the power ¾, divided by the sum over all words."
        ),
        "P(w) = count(w)^{3/4} / Σ_{x} count(x)^{3/4}",
    ),
    Term(
        msg(
            "full-batch update | full-batch | mini-batch = A batch is the set of examples whose gradients "
            "make one update. A full batch is all the training data, and a mini-batch is a small part of "
            "it."
        )
    ),
    Term(
        msg(
            "backpropagation | chain rule = Computing the gradient of every parameter by the chain rule, "
            "from the loss backwards through each layer."
        ),
        "∂J/∂x = ∂J/∂y · ∂y/∂x",
    ),
    Term(
        msg(
            "automatic differentiation (autograd) = A program's exact computation of gradients, by applying"
            " the chain rule to each operation that it ran."
        )
    ),
    Term(
        msg(
            "finite difference = An estimate of a derivative, from the loss at two points that are a tiny "
            "step h to each side."
        ),
        "(J(θ + h) − J(θ − h)) / 2h",
    ),
    Term(
        msg(
            "weight decay = Shrinking every parameter a little at each update, which keeps the parameters "
            "small."
        )
    ),
    Term(msg("pooling | pooled = Combining several vectors into one, by their sum or their mean.")),
    Term(
        msg(
            "hidden layer | hidden unit = A step between a network's input and its output, which multiplies"
            " by learned weights and applies a non-linear function."
        )
    ),
    Term(
        msg(
            "convolution = Applying the same learned weights, called a filter, to each run of a few "
            "adjacent words."
        )
    ),
    Term(
        msg(
            "position embedding = A learned vector for each position in a sentence. An encoder adds it to "
            "the token's own vector, so that it knows the word order."
        )
    ),
)
