"""What makes an answer right where several are, and the functions that cases pass."""

import numpy as np

from grader.checks import (
    as_array,
    as_number,
    as_parts,
    as_vector,
    expect,
    free_form,
    in_sandbox,
    require,
    usable,
)

XOR = [0, 1, 1, 0]


@free_form
def computes_xor(got, want, off, on):
    W, thresholds, v, threshold = as_parts(got, "W", "thresholds", "v", "threshold")
    W = as_array(W, "W", (2, None))
    thresholds = as_vector(thresholds, "thresholds", W.shape[1], matrix="row")
    v = as_vector(v, "v", W.shape[1], matrix="column")
    threshold = as_number(threshold, "threshold")
    require(len(v) >= 2, "The hidden layer needs two neurons or more.")

    def outputs(false, true):
        inputs = np.array([[false, false], [false, true], [true, false], [true, true]])
        hidden = inputs @ W - thresholds > -1e-12  # rounding must not undo an equality
        return [int(total - threshold > -1e-12) for total in hidden @ v]

    table = outputs(off, on)
    if table == XOR:
        return
    seen = f"For (off, off), (off, on), (on, off), (on, on) the network gives {table}, not {XOR}."
    require(
        outputs(0, 1) != XOR,
        f"{seen} It would be right for inputs 0 and 1: the hidden layer must suit off and on.",
        mistake="assumes_zero_and_one",
    )
    require(table != [0, 1, 1, 1], f"{seen} That is OR.", mistake="computes_or")
    require(table != [1, 0, 0, 1], f"{seen} That is NOT XOR.", mistake="computes_xnor")
    require(False, seen)


@usable(as_vector, 0, ..., matrix="column")
@usable(as_vector, 1)
def is_cascade(got, want, X, y, pools, rate, steps):
    expect(got, want)


@in_sandbox
def one_more_epoch(model):
    """A stand-in for training. A model is its age in epochs, with its error at every age."""
    return {**model, "age": model["age"] + 1}


@in_sandbox
def error_at_age(model):
    """A stand-in for validation. Past the end of its list, a model's error stays as it is."""
    return model["errors"][: model["age"] + 1][-1]
