"""Each kind solved from what its statement shows, by textbook formulas and none of the library's code."""

import heapq
import math
import re

import numpy as np


def quoted(problem):
    return re.findall("“(.*?)”", problem.text)


def listed(problem, after):
    return re.search(rf"{after}: (.*?)\.", problem.text)[1].split(", ")


def cos(a, b):
    return a @ b / math.sqrt((a @ a) * (b @ b))


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def softmax(scores):
    return np.exp(scores) / np.exp(scores).sum()


def slope(loss, at):
    steps = 1e-6 * np.eye(at.size).reshape(-1, *at.shape)
    return np.array([(loss(at + step) - loss(at - step)) / 2e-6 for step in steps]).reshape(at.shape)


def counts(problem):
    words, m = listed(problem, "as follows"), int(re.search(r"m = (\d)", problem.text)[1])
    matrix = np.zeros((len(words), len(words)))
    for sentence in problem.sentences:
        for i, word in enumerate(sentence):
            for other in sentence[max(i - m, 0) : i] + sentence[i + 1 : i + 1 + m]:
                matrix[words.index(word), words.index(other)] += 1
    return matrix


def tfidf(problem):
    table = problem.given[0]
    d = table.columns.index(re.search(r"document (d\d)", problem.text)[1])
    return [row[d] and (1 + math.log10(row[d])) * math.log10(len(row) / sum(row > 0)) for row in table.values]


def ppmi(problem):
    table = problem.given[0]
    P = table.values / table.values.sum()
    row = P[table.rows.index(quoted(problem)[0])]
    return np.maximum(np.log2(row / (row.sum() * P.sum(axis=0))), 0)


def skipgram(problem):
    words, (V, U) = problem.given[0].rows, (table.values for table in problem.given)
    v, o = V[words.index(quoted(problem)[0])], words.index(quoted(problem)[-1])

    def loss(v, U):
        if "negative samples" not in problem.text:
            return -math.log(softmax(U @ v)[o])
        noise = [U[words.index(word)] for word in listed(problem, "samples are")]
        return -math.log(sigmoid(U[o] @ v) * math.prod(sigmoid(-u @ v) for u in noise))

    if problem.name == "softmax":
        return softmax(U @ v)
    if "∂J/∂U" in problem.text:
        return slope(lambda U: loss(v, U), U)
    gradient = slope(lambda v: loss(v, U), v)
    if lr := re.search(r"α = ([\d.]+)", problem.text):
        return v - float(lr[1]) * gradient
    return gradient if "∂J/∂v" in problem.text else loss(v, U)


def cbow(problem):
    words, (V, U) = problem.given[0].rows, (table.values for table in problem.given)
    h = np.mean([V[words.index(word)] for word in listed(problem, "context words")], axis=0)
    return -math.log(softmax(U @ h)[words.index(quoted(problem)[0])])


def glove_weight(problem):
    x_max = int(re.search(r"x_max = (\d+)", problem.text)[1])
    return [(x / x_max) ** 0.75 if x < x_max else 1 for x in problem.given[0].values[0]]


def huffman(problem):
    table = problem.given[0]
    heap = sorted(((n, {word: ""}) for word, n in zip(table.columns, table.values[0], strict=True)))
    while len(heap) > 1:  # a tie would compare two dicts, and raise
        (light, ones), (heavy, zeros) = heapq.heappop(heap), heapq.heappop(heap)
        codes = {w: "1" + code for w, code in ones.items()} | {w: "0" + code for w, code in zeros.items()}
        heapq.heappush(heap, (light + heavy, codes))
    return heap[0][1][quoted(problem)[0]]


def hierarchical_softmax(problem):
    (v,), U = (table.values for table in problem.given)
    turns = re.findall(r"n(\d) \((.)\)", problem.text)
    return math.prod(sigmoid((1 if sign == "+" else -1) * U[int(n) - 1] @ v) for n, sign in turns)


def analogy(problem):
    table = problem.given[0]
    a, b, c, *others = table.values
    return table.rows[3 + int(np.argmax([cos(b - a + c, w) for w in others]))]


def cosine(problem):
    return cos(*problem.given[0].values)


def solve(problem):
    solvers = (counts, tfidf, ppmi, cbow, glove_weight, huffman, hierarchical_softmax, analogy, cosine)
    return {solver.__name__: solver for solver in solvers}.get(problem.name, skipgram)(problem)


def typed(result, decimals=3):
    if isinstance(result, str):
        return result
    return "\n".join(" ".join(f"{x:.{decimals}f}" for x in row) for row in np.atleast_2d(result))
