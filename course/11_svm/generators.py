"""Fresh numbers for the chapter's questions."""

import math


def strip_width(rng):
    # The length stays below 1, where it would equal its square.
    w1, w2, b = (rng.integers([1, 1, 5], [7, 7, 30]) / 10).tolist()
    length = math.hypot(w1, w2)
    return {
        "w1": w1,
        "w2": w2,
        "b": b,
        "answer": 2 / length,
        "mistakes": {"one_side": 1 / length, "squared_length": 2 / length**2},
    }


def soft_margin_cost(rng):
    w, C = int(rng.integers(3, 7)), int(rng.integers(2, 10))
    safe, inside, wrong = (rng.integers([12, 1, 1], [30, 10, 20]) / 10).tolist()
    slack = (1 - inside) + (1 + wrong)
    return {
        "w": w,
        "C": C,
        "safe": safe,
        "inside": inside,
        "wrong": wrong,
        "answer": w**2 / 2 + C * slack,
        "mistakes": {
            "negative_slack": w**2 / 2 + C * (slack + 1 - safe),
            "errors_only": w**2 / 2 + C * (1 + wrong),
            "half_left_out": w**2 + C * slack,
        },
    }


def smo_clip(rng):
    C = int(rng.integers(2, 6))
    second = int(rng.integers(1, 8))  # in tenths, as are the next two
    first = second + int(rng.integers(2, 9))
    top = 10 * C + int(rng.integers(1, 20))
    return {
        "C": C,
        "first": first / 10,
        "second": second / 10,
        "top": top / 10,
        "answer": C + (second - first) / 10,
        "mistakes": {"not_clipped": top / 10, "clipped_to_box": C},
    }
