"""Hidden checks of the chapter on Bayesian classifiers."""

from itertools import combinations

import numpy as np

from grader.checks import public

from ..reference import bayes
from .rules import are_actions, is_tan

ALPHABETS = (np.array([0, 1, 2]), np.array(["spam", "ham", "news"]), np.array([7, -1, 40]))
WORDS = ["a", "and", "buy", "cash", "dog", "free", "lunch", "meet", "now", "win", "winner", "zoo"]


def labels(rng, n):
    return rng.choice(ALPHABETS[rng.integers(3)][: rng.integers(2, 4)], n)


def table(text):
    """(X, y) from words such as "01a": a digit for each column, then a letter for the class."""
    rows = text.split()
    return codes(" ".join(row[:-1] for row in rows)), np.array([row[-1] for row in rows])


def codes(text):
    return np.array([list(map(int, row)) for row in text.split()])


def categorical(rng, n, d):
    sizes = rng.integers(2, 5, d)
    return rng.integers(0, sizes, (n, d)), labels(rng, n), sizes.tolist()


def shares(rng, *shape):
    """Probabilities that add up to 1 along the last axis, none of them tiny."""
    weights = rng.uniform(1, 5, shape)
    return weights / weights.sum(axis=-1, keepdims=True)


def posterior_cases(rng):
    yield public(np.array([0.5, 0.5]), np.array([0.5, 1.0]))
    yield public(np.array([0.01, 0.99]), np.array([0.9, 0.05]))
    yield np.array([1.0]), np.array([0.3])
    yield np.array([0.0, 1.0]), np.array([0.9, 0.2])
    yield np.array([0.2, 0.3, 0.5]), np.array([0.0, 2.5, 0.4])
    for i in range(16):
        yield shares(rng, 2 + i // 4), rng.uniform(0.05, 1.5, 2 + i // 4).round(2)


def risk_cases(rng):
    yield public(np.array([[0.9, 0.1], [0.7, 0.3]]), np.array([[0, 5], [1, 0]]))
    yield public(np.array([[0.9, 0.1], [0.5, 0.5]]), np.array([[0, 4], [4, 0], [1, 1]]))
    yield np.array([[0.5, 0.5]]), np.array([[0, 1], [1, 0]])
    yield np.array([[0.25, 0.75]]), np.array([[2, 3]])
    yield np.array([[0.5, 0.25, 0.25]]), np.array([[0, 3, 3], [4, 0, 0]])
    for n in range(2, 19):
        K = rng.integers(2, 5)
        posteriors = rng.dirichlet(np.ones(K), n)
        yield posteriors, rng.uniform(0, 9, (rng.integers(2, 5), K))


def mle_cases(rng):
    yield public(np.array([[0.0, 1.0], [2.0, 5.0]]))
    yield public(np.array([[1.0], [2.0], [6.0]]))
    yield np.array([[3.0, -1.0]])
    yield np.array([[1, 4, 0], [2, 4, -3]])
    for n in range(3, 20):
        yield rng.normal(rng.uniform(-5, 5), 2, (n, rng.integers(1, 5))).round(1)


def document(rng, n):
    spellings = (str.lower, str.lower, str.upper, str.title)
    return [spellings[rng.integers(4)](WORDS[i]) for i in rng.integers(len(WORDS), size=n)]


def vocabulary_cases(rng):
    yield public([["Win", "cash", "now"], ["lunch", "NOW"]])
    yield public([["to", "be", "or", "not", "to", "be"]])
    yield ([["a"]],)
    yield ([[], ["b", "a"], []],)
    for n in range(2, 19):
        yield ([document(rng, rng.integers(1, 6)) for _ in range(1 + n // 5)],)


def vector_cases(rng):
    for bag in (True, False):
        yield public(["cash", "lunch", "win"], ["Win", "big", "win", "cash"], bag)
        yield ["a"], [], bag
        yield ["win", "cash"], ["winner", "cash", "cash", "cash"], bag
    for n in range(2, 18):
        yield rng.permutation(WORDS)[: 2 + n // 3].tolist(), document(rng, n), n % 2 == 0


def multinomial_cases(rng):
    yield public(np.array([[3, 0], [0, 1], [1, 1]]), np.array([1, 0, 0]), 1.0)
    yield public(*table("201b 030a 110b"), 0.5)
    yield *table("2a"), 1.0
    yield *table("000a 120b"), 2.0
    for n in range(3, 20):
        X = rng.poisson(1.2, (n, rng.integers(2, 7)))
        yield X, labels(rng, n), float(rng.choice([0.1, 0.5, 1, 1, 2, 5]))


def categorical_cases(rng):
    yield public(*table("0n 0n 1y"), [3])
    yield public(*table("02b 10a 12b 00b"), [2, 4])
    yield *table("0a"), [1]
    yield *table("1c 1a 0b 1c"), [2]
    for n in range(3, 20):
        yield categorical(rng, n, rng.integers(1, 4))


def gaussian_cases(rng):
    yield public(np.array([[1.0], [5.0], [7.0]]), np.array([0, 0, 1]), 0.01)
    yield public(np.array([[1.0, 2], [0, 3], [4, 2], [6, 4]]), np.array(["b", "a", "b", "a"]), 0.5)
    yield np.array([[2.0, -3.0]]), np.array([5]), 0.1
    yield np.array([[1.0], [2.0]]), np.array([5, 5]), 0.5  # below the floor, yet not 0
    for n in range(3, 21):
        X = rng.normal(1, 2, (n, rng.integers(1, 4))).round(1)
        yield X, labels(rng, n), float(rng.choice([0.001, 0.1, 1]))


def model(kind, classes, priors, **parts):
    return {"kind": kind, "classes": np.array(classes), "log_prior": np.log(priors), **parts}


def random_model(rng, kind, K, d):
    """A model, and rows to suit it."""
    if kind == "multinomial":
        parts, X = {"log_likelihood": np.log(shares(rng, K, d))}, rng.poisson(1.5, (5, d))
    elif kind == "categorical":
        X, _, sizes = categorical(rng, 5, d)
        parts = {"log_tables": [np.log(shares(rng, K, size)) for size in sizes]}
    else:
        parts = {"mean": rng.normal(size=(K, d)), "variance": rng.uniform(0.5, 3, (K, d))}
        X = rng.normal(0, 1.5, (5, d)).round(1)
    return model(kind, np.sort(ALPHABETS[rng.integers(3)][:K]), shares(rng, K), **parts), X


def predict_cases(rng):
    likelihood = np.log([[0.4, 0.6], [0.8, 0.2]])
    words = model("multinomial", ["ham", "spam"], [0.5, 0.5], log_likelihood=likelihood)
    mean, variance = np.array([[0.0], [2.0]]), np.array([[1.0], [4.0]])
    bells = model("gaussian", [-1, 1], [0.7, 0.3], mean=mean, variance=variance)
    yield public(words, np.array([[2, 0], [1, 1]]))
    yield public(model("categorical", [3, 8], [0.8, 0.2], log_tables=[likelihood]), codes("0 1"))
    yield public(bells, np.array([[0.5], [3.0]]))
    yield words, np.array([[0, 0]])
    yield words, np.array([[1000, 1000]])
    yield words, np.array([[1585, 1000], [1, 0], [1000, 1000]])
    yield bells, np.array([[200.0], [0.0]])
    for i in range(18):
        kind = ("multinomial", "categorical", "gaussian")[i % 3]
        fitted, X = random_model(rng, kind, 2 + i % 2, 2 + i // 7)
        ranked = np.sort(bayes.nb_predict(fitted, X)[1])
        if (clear := ranked[:, -1] - ranked[:, -2] > 1e-4).any():
            yield fitted, X[clear]


def discretize_cases(rng):
    for strategy in ("width", "frequency"):
        yield public(np.array([8.0, 0.0, 1.0, 4.0]), 2, strategy)
        yield np.array([3.0]), 2, strategy
        yield np.array([2.0, 2.0, 2.0]), 4, strategy
        yield np.array([5.0, -3.0, 1.0, -1.0, 3.0]), 4, strategy
        yield np.array([1.0, 1.0, 9.0, 1.0, 1.0]), 4, strategy
    # n - 1 is a prime above n_bins, so no quantile falls on a value, where rounding would decide.
    for n in (8, 12, 14, 18) * 2:
        for strategy in ("width", "frequency"):
            yield rng.exponential(3, n) - 2, int(rng.integers(2, 7)), strategy


def spode_cases(rng):
    yield public(*table("00n 01y 11y"), [2, 2], 0, codes("01"))
    yield public(*table("00b 02a 12b 02b 10b"), [2, 4], 1, codes("02 13"))
    yield *table("0a"), [3], 0, codes("0 2")
    yield *table("0b 1a"), [2], 0, codes("0")
    yield *table("000c 011a 010b 110a"), [2, 3, 2], 2, codes("010 121")
    for n in range(4, 21):
        X, y, sizes = categorical(rng, n, 2 + n % 2)
        rows = np.array([X[0], *rng.integers(0, sizes, (2, len(sizes)))])
        yield X, y, sizes, int(rng.integers(len(sizes))), rows


def aode_cases(rng):
    yield public(*table("00n 01y 11y"), [2, 2], 1, codes("01"))
    yield public(*table("00b 02a 12b 02b 11b"), [2, 4], 3, codes("02 10 01"))
    yield *table("0a"), [2], 0, codes("1")
    yield *table("00b 01a 11b"), [3, 2], 0, codes("21")
    yield *table("00b 01a 11b"), [3, 2], 9, codes("01 10")
    for n in range(5, 21):
        X, y, sizes = categorical(rng, n, 2 + n % 2)
        rows = np.array([X[0], *rng.integers(0, sizes, (2, len(sizes)))])
        yield X, y, sizes, int(rng.integers(1, n // 2 + 1)), rows


def information_cases(rng):
    def columns(text):
        X, y = table(text)
        return *X.T, y

    yield public(*columns("00n 01y 10y 11n"))
    yield public(*columns("00a 11a 11a 01b 10b 00b 10b"))
    for text in ("00a", "00a 11b", "00a 01a 10a 11a", "00a 11a 22a 00b"):
        yield columns(text)
    for n in range(6, 36, 2):
        yield labels(rng, n), labels(rng, n), labels(rng, n)


def has_one_best_tree(X, y):
    pairs = combinations(X.T, 2)
    weights = sorted(bayes.conditional_mutual_information(a, b, y) for a, b in pairs)
    return np.diff(weights).min() > 1e-5


def tan_cases(rng):
    yield public(np.array([[0, 0], [1, 1], [1, 1]]), np.array([7, 7, 7]), [2, 2], 1)
    # Columns 0 and 2 both follow the class, but within a class each follows column 1.
    chain = table("000a 000a 110a 110a 010a 202b 202b 211b 211b 211b 212b")
    yield public(*chain, [3, 2, 3], 0)
    yield *table("0a 2b 2b"), [4], 0
    yield *table("00a 01a 10a 11a"), [2, 3], 0
    yield *chain, [3, 2, 4], 2
    yield *chain, [4, 2, 3], 1
    for i in range(15):
        X, y, sizes = categorical(rng, 14 + i, 3 + i // 6)
        while not has_one_best_tree(X, y):
            X, y, sizes = categorical(rng, 14 + i, 3 + i // 6)
        yield X, y, sizes, int(rng.integers(len(sizes)))


def tan_model(rng, K, sizes):
    """(priors, parent, tables) of a random tree, in which a parent may come after its child."""
    order, parent = rng.permutation(len(sizes)), np.full(len(sizes), -1)
    for place in range(1, len(order)):
        parent[order[place]] = rng.choice(order[:place])
    shapes = [sizes[[j] if p == -1 else [p, j]] for j, p in enumerate(parent)]
    return shares(rng, K), parent, [shares(rng, K, *shape) for shape in shapes]


def tan_predict_cases(rng):
    priors, root = np.array([0.6, 0.4]), np.array([[0.5, 0.5], [0.2, 0.8]])
    child = np.array([[[0.9, 0.1], [0.4, 0.6]], [[0.5, 0.5], [0.75, 0.25]]])
    yield public(priors, np.array([-1, 0]), [root, child], codes("10"))
    yield public(priors, np.array([2, 2, -1]), [child, child[::-1], root], codes("011 100 110"))
    yield priors, np.array([-1]), [root], codes("0 1")
    yield np.array([1.0]), np.array([1, -1]), [child[:1], root[:1]], codes("01")
    for i in range(18):
        d = 2 + i // 5
        sizes = rng.integers(2, 5, d) if i % 3 == 2 else np.full(d, 2 + i % 3)
        yield *tan_model(rng, 2 + i % 2, sizes), rng.integers(0, sizes, (1 + i % 4, d))
    # In a long chain, a row that keeps changing its value underflows, and a steady row does not.
    sticky = np.array([[[1 - rare, rare], [rare, 1 - rare]] for rare in (0.002, 0.00202)])
    rows = np.array([np.arange(130) % 2, np.zeros(130, dtype=int)])
    yield priors, np.arange(130) - 1, [root] + [sticky] * 129, rows
    # Here one class's joint is more than 1e308 times the other's.
    opposed = np.array([sticky[0], sticky[0, ::-1]])
    yield priors, np.arange(130) - 1, [root] + [opposed] * 129, rows


def network(rng, d, density):
    """The parents of a random acyclic graph whose numbering is not in the order of its arrows."""
    order = rng.permutation(d).tolist()
    parents = [[] for _ in order]
    for i, j in combinations(order, 2):
        if rng.random() < density:
            parents[j].append(i)
    return parents


def joint_cases(rng):
    coin, given_one = np.array([0.8, 0.2]), np.array([[0.9, 0.1], [0.3, 0.7]])
    given_two = np.array([[[0.9, 0.1], [0.6, 0.4]], [[0.25, 0.75], [1.0, 0.0]]])
    yield public([[], [0]], [coin, given_one], np.array([1, 0]))
    yield public([[2, 1], [], []], [given_two, coin, coin], np.array([0, 0, 1]))
    yield [[]], [coin], np.array([1])
    yield [[], [], [0, 1]], [coin, coin, given_two], np.array([1, 1, 1])
    for i in range(18):
        parents, sizes = network(rng, 2 + i // 5, 0.6), rng.integers(2, 4, 2 + i // 5)
        tables = [shares(rng, *sizes[[*above, j]]) for j, above in enumerate(parents)]
        yield parents, tables, rng.integers(0, sizes)


def moral_cases(rng):
    yield public([[], [], [0, 1], [2]])
    yield public([[], [0], [0]])
    yield ([[]],)
    yield ([[], []],)
    yield ([[1, 2], [2], []],)
    yield ([[3, 1, 2], [], [], []],)
    yield ([[], [], [0, 1], [1, 0]],)
    for i in range(15):
        yield (network(rng, 4 + i // 4, 0.4),)


def separation_cases(rng):
    collider = [[], [], [0, 1], [2], [3]]
    yield public(collider[:3], 0, 1, [])
    yield public(collider[:3], 0, 1, [2])
    yield public([[], [0], [1]], 0, 2, [1])
    yield [[], []], 0, 1, []
    yield [[1], []], 0, 1, []
    for given in ([], [1]):
        yield [[], [0], [1]], 2, 0, given
        yield [[1], [], [1]], 0, 2, given
    for given in ([], [3], [4]):
        yield collider, 1, 0, given
    for given in ([1], [1, 2]):
        yield [[], [0], [0], [1, 2]], 0, 3, given
    for given in ([], [2], [2, 3]):
        yield [[], [0], [1, 3], [4], [], [4]], 0, 5, given
    yield [[1], [2], [3], [], [3], [4], [5]], 0, 6, []
    yield [[], [2, 3], [0, 3], []], 0, 1, [2]  # observing 2 blocks one path and opens another
    for i in range(40):
        d = 4 + i // 10
        parents = network(rng, d, 0.4)
        a, b, *others = rng.permutation(d).tolist()
        # A direct edge would settle the question at once.
        parents[a], parents[b] = (
            [j for j in parents[a] if j != b],
            [j for j in parents[b] if j != a],
        )
        yield parents, a, b, others[: rng.integers(3)]


def is_settled(X, *start, steps):
    """Every component keeps some rows, and a slight change of the data stays slight."""
    fitted = bayes.gaussian_mixture(X, *start, steps)
    nudged = bayes.gaussian_mixture(X + 1e-7, *start, steps)
    least = min(bayes.gaussian_mixture(X, *start, i + 1)[0].min() for i in range(steps))
    return least > 0.1 and all(abs(a - b).max() < 1e-6 for a, b in zip(fitted, nudged, strict=True))


def mixture_start(rng, n, d, K):
    X = rng.normal(rng.uniform(-2, 2, (K, d))[np.arange(n) % K]).round(1)
    factors = rng.uniform(-1, 1, (K, d, d)).round(1)
    covariances = factors @ factors.swapaxes(1, 2) + np.eye(d)
    return X, shares(rng, K), X[:K] + 0.5, covariances, float(rng.choice([0.01, 0.1, 0.5]))


def mixture_cases(rng):
    line, halves, ones = np.array([[0.0], [1.0], [4.0]]), np.array([0.5, 0.5]), np.ones((2, 1, 1))
    plane = np.array([[0.0, 0.0], [1.0, 2.0], [3.0, 1.0], [4.0, 4.0]])
    tilted = np.array([[[2.0, 1.0], [1.0, 2.0]], [[4.0, 0.0], [0.0, 1.0]]])
    yield public(line, halves, np.array([[0.0], [2.0]]), ones, 0.1, 1)
    yield public(plane, np.array([0.25, 0.75]), plane[[0, 2]], tilted, 0.5, 2)
    yield line[1:2], np.array([1.0]), line[:1], ones[:1], 0.01, 1
    yield plane, np.array([1.0]), plane[:1], tilted[:1], 0.1, 2
    yield line, np.array([0.25, 0.75]), line[[1, 1]], ones, 0.1, 2
    # Both densities of the last row underflow, though their ratio is moderate.
    yield np.array([[0.0], [1.0], [50.0]]), halves, np.array([[0.0], [0.02]]), ones, 0.1, 1
    # The groups are so far apart that every responsibility is exactly 0 or 1.
    yield np.vstack([line, line[:2] + 50]), halves, np.array([[0.0], [50.0]]), ones, 0.1, 2
    for i in range(16):
        d, K, steps = 1 + i % 3, 2 + i // 10, 1 + i % 4
        while not is_settled(*(start := mixture_start(rng, 6 + i // 2, d, K)), steps=steps):
            pass
        yield *start, steps


def test_posterior(student):
    student.posterior.check(posterior_cases)


def test_min_risk_decision(student):
    student.min_risk_decision.check(risk_cases, are_actions)


def test_gaussian_mle(student):
    student.gaussian_mle.check(mle_cases)


def test_build_vocabulary(student):
    student.build_vocabulary.check(vocabulary_cases)


def test_word_vector(student):
    student.word_vector.check(vector_cases)


def test_multinomial_nb(student):
    student.multinomial_nb.check(multinomial_cases)


def test_categorical_nb(student):
    student.categorical_nb.check(categorical_cases)


def test_gaussian_nb(student):
    student.gaussian_nb.check(gaussian_cases)


def test_nb_predict(student):
    student.nb_predict.check(predict_cases)


def test_discretize(student):
    student.discretize.check(discretize_cases)


def test_spode(student):
    student.spode.check(spode_cases)


def test_aode(student):
    student.aode.check(aode_cases)


def test_conditional_mutual_information(student):
    student.conditional_mutual_information.check(information_cases)


def test_tan(student):
    student.tan.check(tan_cases, is_tan)


def test_tan_predict(student):
    student.tan_predict.check(tan_predict_cases)


def test_network_joint(student):
    student.network_joint.check(joint_cases)


def test_moralize(student):
    student.moralize.check(moral_cases)


def test_d_separated(student):
    student.d_separated.check(separation_cases)


def test_gaussian_mixture(student):
    student.gaussian_mixture.check(mixture_cases)
