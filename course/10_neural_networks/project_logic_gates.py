"""What one neuron can learn.

A single unit learns each gate by the LMS rule, and fires where its output reaches 0.5. The last
picture is your XOR network. Shading shows where each fires. The data is synthetic: truth tables.
"""

import numpy as np

from grader.checks import as_array, as_number, as_parts

from ..drawing import grid_over, scatter_classes

# The outputs for (off, off), (off, on), (on, off) and (on, on). Add a gate of your own.
GATES = {"AND": [0, 0, 0, 1], "OR": [0, 1, 1, 1], "XOR": [0, 1, 1, 0]}
OFF, ON = 0, 1  # the two levels of an input; larger ones need a smaller rate
RATE = 0.1  # of the LMS rule
EPOCHS = 30  # passes over the four rows


def fires(student, X, weights, threshold):
    return as_array(student.mp_neuron(X, weights, threshold), "the outputs", (len(X),))


def run(student, figure):
    corners = np.array([[OFF, OFF], [OFF, ON], [ON, OFF], [ON, ON]], dtype=float)
    across, up, grid = grid_over(1.4 * corners - 0.2 * (OFF + ON), 50)
    points, results = np.vstack([corners, grid]), []
    for name, table in GATES.items():
        w, b = np.zeros(2), 0.0
        for row in np.tile(range(4), EPOCHS):
            w, b = as_parts(student.lms_update(w, b, corners[row], table[row], RATE), "w", "b")
            w, b = as_array(w, "w", (2,)), as_number(b, "b")
        results.append((f"{name}, one neuron", table, fires(student, points, w, 0.5 - b)))

    W, cuts, v, cut = as_parts(student.xor_network(OFF, ON), "W", "thresholds", "v", "threshold")
    neurons = zip(as_array(W).T, as_array(cuts).ravel(), strict=True)
    hidden = np.column_stack([fires(student, points, *neuron) for neuron in neurons])
    outputs = fires(student, hidden, as_array(v).ravel(), as_number(cut))
    results.append(("XOR, two layers", [0, 1, 1, 0], outputs))

    panels = figure.subplots(1, len(results), sharey=True, squeeze=False)[0]
    for axes, (title, table, outputs) in zip(panels, results, strict=True):
        yield f"{title}: {np.sum(outputs[:4] == table)} of 4 rows are right."
        axes.contourf(across, up, outputs[4:].reshape(across.shape), [0.5, 1.5], colors="bisque")
        scatter_classes(axes, corners, np.array(table), {0: "target 0", 1: "target 1"}, size=90)
        axes.set(title=title, xlabel="$x_1$")
    panels[0].set_ylabel("$x_2$")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
