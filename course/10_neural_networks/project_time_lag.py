"""An Elman network learns to remember.

It reads a stream of random signs, and must repeat the one that it read some steps ago. Only its
hidden state can carry that sign. The data is synthetic.
"""

import numpy as np

from grader.checks import as_array, as_parts

LAGS = (1, 2, 8)  # a network is trained for each of these delays, all shorter than LENGTH
HIDDEN = 8  # the number of hidden units
LENGTH = 20  # of each training sequence
UPDATES = 200  # each is on a new sequence
RATE = 0.5  # the gradient is divided by LENGTH first
START = 1.0  # the deviation of the starting weights into the hidden units
NAMES = ("W_in", "W_context", "b_hidden", "W_out", "b_out")


def stream(rng, length, lag):
    """The inputs, and the same delayed. Until the first sign is due, the target is 0."""
    signs = rng.choice([-1.0, 1.0], (length, 1))
    return signs, np.vstack([np.zeros((lag, 1)), signs])[:length]


def run(student, figure):
    panels = figure.subplots(len(LAGS), 1, sharex=True, squeeze=False)[:, 0]
    for axes, lag in zip(panels, LAGS, strict=True):
        rng, h0 = np.random.default_rng(0), np.full(HIDDEN, 0.5)
        W_in, W_context = rng.normal(0, START, (1, HIDDEN)), rng.normal(0, START, (HIDDEN, HIDDEN))
        # These biases start every unit on the steep part of its sigmoid.
        weights = [W_in, W_context, -h0 @ W_context, np.zeros((HIDDEN, 1)), np.zeros(1)]
        for _ in range(UPDATES):
            gradients = student.elman_gradients(*stream(rng, LENGTH, lag), h0, *weights)
            pairs = zip(weights, as_parts(gradients, *NAMES), strict=True)
            weights = [old - RATE / LENGTH * as_array(slope) for old, slope in pairs]

        X, Y = stream(rng, 200 + lag, lag)
        result = as_parts(student.elman_forward(X, h0, *weights), "outputs", "states")
        outputs = as_array(result[0], "the outputs", Y.shape)
        right = np.mean(np.sign(outputs[lag:]) == Y[lag:])
        yield f"With a lag of {lag}, {right:.0%} of new signs are right. Guessing gets about 50%."
        axes.plot(Y[:60], drawstyle="steps-mid", color="0.6", label="target")
        axes.plot(outputs[:60], "o", ms=4, label="output")
        axes.set_ylabel(f"lag {lag}")
    axes.set_xlabel("step of a new sequence")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
