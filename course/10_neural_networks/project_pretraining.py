"""A deep belief network gets a head start.

Restricted Boltzmann machines learn from rows without labels. The stack is then fine-tuned on the
labels, beside the same network with no pre-training. Data: by default, Optical Recognition of
Handwritten Digits, by Alpaydin and Kaynak (UCI, CC BY 4.0).
"""

from itertools import pairwise

import numpy as np

from grader.checks import as_array, as_list, as_parts

from ..datasets import load, shuffled

DATA = "digits"  # or "wines", "tumours", or the path of your own CSV
HIDDEN = [24, 16]  # the hidden units of each machine
TRAIN = 0.12  # the share of the rows to learn from; the rest are for the test
START = 0.3  # the deviation of the starting weights: try 0.1 and 1.0
PRETRAIN_EPOCHS, PRETRAIN_RATE = 250, 0.7  # for each machine
ROUNDS, EPOCHS, RATE = 8, 15, 1.0  # fine-tuning is tested after each round of so many epochs


def arrays(parts, *names):
    return tuple(map(as_array, as_parts(parts, *names)))


def run(student, figure):
    rng = np.random.default_rng(0)
    X, y = shuffled(*load(DATA)[:2])
    classes, y = np.unique(y, return_inverse=True)
    n = round(TRAIN * len(y))
    spans = np.ptp(X[:n], axis=0)
    X = ((X - X[:n].min(axis=0)) / np.where(spans > 0, spans, 1)).clip(0, 1)
    shapes = pairwise([X.shape[1], *HIDDEN])
    fresh = [(rng.normal(0, START, (d, q)), np.zeros(d), np.zeros(q)) for d, q in shapes]
    noises = [rng.random((PRETRAIN_EPOCHS, n, q)) for q in HIDDEN]
    trained = student.deep_belief_pretrain(fresh, X[:n], noises, PRETRAIN_RATE)
    trained = [arrays(rbm, "W", "a", "b") for rbm in as_list(trained)]

    # With a rate of 1, an update moves the visible biases by the data less its reconstruction.
    for name, rbm in {"Before": fresh[0], "After": trained[0]}.items():
        updates = [
            student.rbm_update(rbm, row[None], rng.random((1, HIDDEN[0])), 1.0)
            for row in X[n:][:20]
        ]
        miss = np.mean([np.abs(arrays(new, "W", "a", "b")[1] - rbm[1]) for new in updates])
        yield f"{name} pre-training, the lowest machine rebuilds a new row to {miss:.2f} an entry."

    left, right = figure.subfigures(1, 2)
    axes = right.subplots()
    first_head = rng.normal(0, START, (HIDDEN[-1], len(classes))), np.zeros(len(classes))
    for name, rbms, style in [("Pre-trained", trained, "o-"), ("Not pre-trained", fresh, "s--")]:
        head, shares = first_head, []
        for _ in range(ROUNDS):
            tuned = student.deep_belief_finetune(rbms, head, X[:n], y[:n], RATE, EPOCHS)
            *below, head = [arrays(layer, "W", "b") for layer in as_list(tuned)]
            rbms = [(W, np.zeros(len(W)), b) for W, b in below]
            top = as_array(as_list(student.forward(below, X[n:]))[-1])
            shares.append(np.mean((top @ head[0] + head[1]).argmax(axis=1) == y[n:]))
        yield f"{name}: {shares[-1]:.0%} of the test rows are right after {ROUNDS * EPOCHS} epochs."
        axes.plot(EPOCHS * np.arange(1, ROUNDS + 1), shares, style, label=name)
    axes.set(xlabel="epochs of fine-tuning", ylabel="share of the test rows right", ylim=(0, 1))
    axes.legend()

    left.suptitle("Weights of some of the lowest hidden units (red is positive)")
    side, weights = int(np.ceil(np.sqrt(X.shape[1]))), trained[0][0].T
    places, limit = left.subplots(2, 4).ravel(), np.abs(weights).max()
    for axes in places:
        axes.set_axis_off()
    for axes, unit in zip(places, weights, strict=False):
        square = np.pad(unit, (0, side**2 - len(unit))).reshape(side, side)
        axes.imshow(square, cmap="RdBu_r", vmin=-limit, vmax=limit)
