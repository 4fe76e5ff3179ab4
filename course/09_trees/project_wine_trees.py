"""Pruning with no validation rows.

Some training labels are spoilt on purpose, so that a full tree has noise to fit. CART's tree is cut
back by cost-complexity. C4.5 must also do without some of the cells, and is cut back by its
pessimistic estimates. Data: Wine, by Aeberhard and Forina (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_dict

from ..datasets import load, shuffled

DATA = "wines"  # or "tumours", or the path of your own CSV of numbers
COLUMNS = 7  # how many of the first columns to use
TRAINING_ROWS = 60  # half of the table at most; the other rows are the test
SPOILT = 0.25  # the share of training labels that are drawn at random
MISSING = 0.05  # the share of training cells that C4.5 does not get
MAX_DEPTH = 6
ALPHAS = [0, 0.5, 1, 1.5, 2, 3, 5, 10, 20]
ZS = [0, 0.67, 1, 1.5, 2, 2.5, 3]  # from 0 to 3
SEED = 0


def run(student, figure):
    X, y = shuffled(*load(DATA)[:2])
    X, n, rng = X[:, :COLUMNS], min(TRAINING_ROWS, len(y) // 2), np.random.default_rng(SEED)
    labels = np.where(rng.random(n) < SPOILT, rng.choice(np.unique(y), n), y[:n])
    holed = np.where(rng.random(X[:n].shape) < MISSING, np.nan, X[:n])
    binary = student.cart(X[:n], labels, MAX_DEPTH)
    weighted = student.c45(holed, labels, np.ones(X.shape[1], dtype=bool), MAX_DEPTH)
    methods = [
        ("CART", "alpha", ALPHAS, [student.cost_complexity_prune(binary, a) for a in ALPHAS]),
        ("C4.5", "z", ZS, [student.pessimistic_prune(weighted, z) for z in ZS]),
    ]

    def error(tree):
        answers = as_array(student.tree_predict(tree, X[n:]), shape=y[n:].shape, dtype=object)
        return np.mean(answers != y[n:])

    panels = figure.subplots(2, 2, sharex="col", sharey="row")
    for (above, below), (name, setting, values, trees) in zip(panels.T, methods, strict=True):
        sizes, errors = [leaves(tree) for tree in trees], np.array([error(tree) for tree in trees])
        places = [f"{value:g}" for value in values]
        above.plot(places, sizes, "s-C2")
        above.set(title=name, ylabel="leaves")
        below.plot(places, 100 * errors, "o-C3")
        below.set(xlabel=setting, ylabel="% wrong in the test")
        first, best = (
            f"{setting} = {places[at]}, with {sizes[at]} leaves and {errors[at]:.1%} wrong"
            for at in (0, errors.argmin())
        )
        yield f"{name} starts from {first}. It is best at {best}."
    yield "The test rows picked those best values. In real work, cross-validate to pick them."


def leaves(tree):
    return sum(map(leaves, (as_dict(tree, "a node", "counts").get("children") or {}).values())) or 1
