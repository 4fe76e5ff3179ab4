"""One dependence more.

Naive Bayes, SPODE, AODE and TAN learn from the same binned columns, and Gaussian naive Bayes from
the raw ones. Data: by default Breast Cancer Wisconsin (Diagnostic), by Wolberg, Mangasarian and
Street (UCI, CC BY 4.0). Its radius, perimeter and area say much the same thing three times.
"""

import numpy as np

from grader.checks import as_array, as_list, as_parts

from ..datasets import load, shuffled

DATA = "tumours"  # or "wines", or the path of a CSV file
MOST_COLUMNS = 13  # any further ones are left out. At most 50
TRAINING_ROWS, TEST_ROWS = 250, 200  # at most half of the table goes to training
BINS = 3
STRATEGY = "frequency"  # or "width"
ROOT = 0  # the number of the column that is TAN's root and SPODE's super-parent
MIN_COUNT = 10  # how often AODE must have seen a value, to take it for a super-parent
SURE = 0.99  # a posterior above this counts as being sure


def run(student, figure):
    X, y, names = load(DATA)
    X, y = shuffled(X[:, :MOST_COLUMNS], y)
    size = min(TRAINING_ROWS, len(y) // 2)
    train, test = slice(size), slice(size, size + TEST_ROWS)
    codes, sizes = np.zeros(X.shape, dtype=int), [BINS] * X.shape[1]
    for j, measured in enumerate(X.T):
        # The edges come from the training rows alone.
        _, edges = as_parts(student.discretize(measured[train], BINS, STRATEGY), "codes", "edges")
        codes[:, j] = np.digitize(measured, as_array(edges, "edges", (BINS - 1,)))
    classes, counts = np.unique(y[train], return_counts=True)
    known, shape = (codes[train], y[train], sizes), (len(y[test]), len(classes))

    def naive(model, rows):
        return as_parts(student.nb_predict(model, rows), "labels", "posteriors")[1]

    parent, tables = as_parts(student.tan(*known, ROOT), "parent", "tables")
    parent = as_array(parent, "parent", (len(sizes),), int)
    tables = [as_array(table, "a table") for table in as_list(tables, "tables")]
    joint = as_array(student.spode(*known, ROOT, codes[test]), shape=shape)
    results = {
        "Gaussian naive": naive(student.gaussian_nb(X[train], y[train], 1e-9), X[test]),
        "Binned naive": naive(student.categorical_nb(*known), codes[test]),
        "SPODE": joint / joint.sum(axis=1, keepdims=True),
        "AODE": student.aode(*known, MIN_COUNT, codes[test]),
        "TAN": student.tan_predict(counts / size, parent, tables, codes[test]),
    }
    bars, tree = figure.subplots(1, 2, width_ratios=[2, 3])
    errors = []
    for name, result in results.items():
        chances = as_array(result, "posteriors", shape)
        wrong = classes[chances.argmax(axis=1)] != y[test]
        errors.append((wrong.sum(), np.sum(wrong & (chances.max(axis=1) > SURE))))
        yield f"{name}: {wrong.sum()} of {len(wrong)} wrong, and sure of {errors[-1][1]} of those."
    every, sure = np.transpose(errors)
    bars.barh(list(results), every, label="all errors")
    bars.barh(list(results), sure, hatch="//", label=f"over {SURE:.0%} sure")
    bars.set(title="Errors on the test rows", ylim=(len(results) + 0.5, -0.6))
    bars.legend(loc="lower right")
    draw_tree(tree, parent, names)


def draw_tree(axes, parent, names):
    """Give each column a line of its own, indented under its parent."""
    lines, pending = {}, [(ROOT, 0)]
    while pending:
        column, depth = pending.pop()
        lines[column] = line = len(lines)
        axes.annotate(names[column], (depth, line), (7, 0), textcoords="offset points", va="center")
        axes.plot(depth, line, "o", color="C0", zorder=3)
        if depth:
            axes.plot([depth - 1, depth - 1, depth], [lines[parent[column]], line, line], "0.5")
        pending += [(child, depth + 1) for child in np.flatnonzero(parent == column)]
    axes.set(title="TAN's tree", xlim=(-0.5, 1.5 * axes.get_xlim()[1] + 1), ylim=(len(lines), -1))
    axes.set_axis_off()
