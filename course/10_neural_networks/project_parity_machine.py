"""A Boltzmann machine needs a hidden unit for XOR.

The data is synthetic: by default, the rows of XOR's truth table. Any two of its columns are
independent, so links between the visible units alone have nothing to learn from it.
"""

from itertools import product

import numpy as np

from grader.checks import as_array, as_parts

ROWS = ["000", "011", "101", "110"]  # try AND's table: 000, 010, 100 and 111
HIDDEN = (0, 2)  # a machine is trained with each number of hidden units; 8 units in all at most
STEPS = 300  # of gradient ascent
RATE = 2.0  # the length of a step
START = 2.0  # the deviation of the starting weights


def visible_probabilities(W, b, d):
    """The probability of each row of d bits, in the order of binary numbers."""
    scores = np.array([s @ np.triu(W) @ s + b @ s for s in product([0, 1], repeat=len(b))])
    totals = np.exp(scores - scores.max()).reshape(2**d, -1).sum(axis=1)
    return totals / totals.sum()


def run(student, figure):
    V = np.array([list(row) for row in ROWS], dtype=int)
    d, seen = V.shape[1], sorted({int(row, 2) for row in ROWS})
    panels = figure.subplots(1, len(HIDDEN), sharey=True, squeeze=False)[0]
    for axes, hidden in zip(panels, HIDDEN, strict=True):
        links = np.triu(np.random.default_rng(0).normal(0, START, (d + hidden, d + hidden)), 1)
        W = (links + links.T).clip(-10, 10)
        b = (-W.sum(axis=0) / 2).clip(-10, 10)  # every unit starts on half of the time
        for _ in range(STEPS):
            dW, db = map(as_array, as_parts(student.boltzmann_gradient(W, b, V), "dW", "db"))
            W, b = (W + RATE * dW).clip(-10, 10), (b + RATE * db).clip(-10, 10)
        chances = visible_probabilities(W, b, d)
        yield (
            f"With {hidden} hidden units, the data's rows get {chances[seen].sum():.0%} of the "
            f"probability. Tossing coins would give them {len(seen) / 2**d:.0%}."
        )
        names = [f"{number:0{d}b}" for number in range(2**d)]
        axes.bar(names, chances, label="the machine")
        shares = [ROWS.count(name) / len(ROWS) for name in names]
        axes.plot(names, shares, "D", color="C1", label="the data")
        axes.set(title=f"{hidden} hidden units", xlabel="visible units")
    panels[0].set_ylabel("probability")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
