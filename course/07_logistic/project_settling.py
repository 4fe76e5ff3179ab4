"""Three ways to climb.

Batch, stochastic and decaying ascent fit the same model at the same rate. The length of the
gradient, which is 0 at the top, shows which of them settles. Data: by default Breast Cancer
Wisconsin (Diagnostic), by Wolberg, Mangasarian and Street (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_number

from ..datasets import load, shuffled, standardised

DATA = "tumours"  # or "wines", or the path of a CSV file. Its largest label is class 1
COLUMNS = ["texture", "smoothness"]  # if the table has none of these, its first two are used
ROWS = 100  # how many rows to learn from
RATE = 0.2  # too large for a batch step, which adds up the gradients of all the rows
PASSES = [1, 2, 4, 8, 16, 32]  # after how many passes over the data to look
SEED = 0  # of the shuffling


def run(student, figure):
    X, labels, names = load(DATA)
    X, y = (part[:ROWS] for part in shuffled(X, (labels == np.unique(labels)[-1]).astype(int)))
    varied = [j for j in range(len(names)) if np.ptp(X[:, j]) > 0]
    X = X[:, [j for j in varied if names[j] in COLUMNS] or varied[:2]]
    X = np.column_stack([standardised(X, X), np.ones(len(y))])
    climbs = {
        "batch": lambda passes: student.gradient_ascent(X, y, RATE, passes),
        "stochastic": lambda passes: student.stochastic_gradient_ascent(X, y, RATE, passes),
        "decaying": lambda passes: student.decaying_gradient_ascent(X, y, RATE, passes, SEED),
    }
    axes = figure.subplots()
    for (name, climb), marker in zip(climbs.items(), "os^", strict=True):
        path = [as_array(climb(passes), "w", X.shape[1:]) for passes in PASSES]
        slopes = [np.linalg.norm(as_array(student.logistic_gradient(w, X, y))) for w in path]
        axes.loglog(PASSES, slopes, marker=marker, label=name)
        finding = (
            f"{name.title()}, after {PASSES[-1]} passes: the gradient is {slopes[-1]:.2f} long"
        )
        # log_likelihood is promised scores between -6 and 6 only.
        if abs(X @ path[-1]).max() < 6:
            height = as_number(student.log_likelihood(path[-1], X, y))
            finding += f", and the log-likelihood is {height:.2f}"
        yield finding + "."
    axes.set(title=f"At the rate {RATE}", xlabel="passes", ylabel="length of the gradient")
    axes.legend()
