"""What makes a trained model right, whichever solver found it, and a list of samples."""

import numpy as np

from grader.checks import as_index, as_list, as_vector, free_form, require, usable

TOLERANCE = 0.01
ROUNDING = 1e-6


@free_form  # so that a list of another length is shown beside the right one
def are_violations(got, want, alpha, b, y, K, C, tol):
    samples = [as_index(item, f"result[{i}]") for i, item in enumerate(as_list(got))]
    require(len(samples) <= len(y), f"It lists {len(samples)} samples, and there are {len(y)}.")
    require(samples == want, f"The result is {samples}, and should be {want}.")


def require_optimal(misses, b, right_b, name):
    """misses(b) gives, for each sample, how far it is from its KKT condition with the bias b."""
    worst = int(misses(b).argmax())
    if misses(b).max() <= TOLERANCE + ROUNDING:
        return
    seen = f"Sample {worst} breaks its KKT condition by {misses(b).max():.3g} or more."
    require(
        misses(right_b).max() > TOLERANCE,
        f"{seen} {name} is right, but b = {b:.4g} does not go with it.",
        mistake="wrong_bias",
    )
    require(False, f"{seen} Stop only when every sample meets its condition.")


def solves_svm(got, want, K, y, C):
    alpha, b = got
    require(
        alpha.min() >= -ROUNDING,
        f"alpha holds {alpha.min():.4g}, but a multiplier is never negative.",
        mistake="negative_multiplier",
    )
    require(
        alpha.max() <= C + ROUNDING,
        f"alpha holds {alpha.max():.4g}, but a soft margin caps every multiplier at C = {C}.",
        mistake="above_c",
    )
    require(
        abs(alpha @ y) <= ROUNDING,
        f"The sum of alpha y is {alpha @ y:.4g}, not 0. Every step has to keep that sum.",
        mistake="unbalanced",
    )

    def misses(bias):
        # At the optimum, a step up the dual's slope leads nowhere within the box.
        slope = 1 - y * bias - (np.outer(y, y) * K) @ alpha
        return np.abs(np.clip(slope, -alpha, C - alpha))

    require_optimal(misses, b, want[1], "alpha")


@usable(as_vector, 0, matrix="column")
def solves_svr(got, want, K, y, C, epsilon):
    beta, b = got
    require(
        np.abs(beta).max() <= C + ROUNDING,
        f"|beta| reaches {np.abs(beta).max():.4g}, but it is capped at C = {C}.",
        mistake="above_c",
    )
    require(
        abs(beta.sum()) <= ROUNDING,
        f"beta sums to {beta.sum():.4g}, not 0. Every step has to keep that sum.",
        mistake="unbalanced",
    )

    def misses(bias, tube=epsilon):
        pushed = beta + y - K @ beta - bias
        return np.abs(np.clip(pushed - np.clip(pushed, -tube, tube), -C, C) - beta)

    require(
        misses(b).max() <= TOLERANCE + ROUNDING or misses(b, tube=0).max() > TOLERANCE,
        "This is the solution for epsilon = 0. A residual inside the tube should cost nothing.",
        mistake="no_tube",
    )
    require_optimal(misses, b, want[1], "beta")


@usable(as_vector, 0, matrix="column")
def fits_kernel_logistic(got, want, K, y, lam):
    alpha, b = got
    best = K @ want[0] + want[1]

    def miss(values):
        return np.abs(values - best).max()

    if miss(K @ alpha + b) <= TOLERANCE + ROUNDING:
        return
    require(
        miss(K @ (alpha * y) + b) > TOLERANCE,
        "This alpha still has to be multiplied by y. Here f is K @ alpha + b, without the labels.",
        mistake="alpha_without_signs",
    )
    require(
        b != 0 or abs(want[1]) <= TOLERANCE,
        "b is still 0. It has to be fitted along with alpha.",
        mistake="no_bias",
    )
    values = (K @ alpha + b).round(3).tolist()
    require(False, f"K @ alpha + b is {values}, but the optimum has {best.round(3).tolist()}.")
