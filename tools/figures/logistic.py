"""Figures of the lesson on logistic regression."""

import numpy as np
from matplotlib.figure import Figure

from reference.logistic import sigmoid, sigmoid_grad


def sigmoid_and_slope(figure: Figure) -> None:
    z, axes = np.linspace(-6, 6, 200), figure.subplots()
    axes.step([-6, 0, 6], [0, 1, 1], where="post", color="0.6", ls=":", label="a step")
    axes.plot(z, sigmoid(z), label=r"$\sigma(z)$")
    axes.plot(z, sigmoid_grad(z), ls="--", label=r"its slope $\sigma'(z)$")
    axes.set(xlabel="score $z$", yticks=[0, 0.25, 0.5, 1])
    axes.legend()
