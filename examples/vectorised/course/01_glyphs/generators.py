import math


def first_loss(rng):
    classes = int(rng.integers(3, 200))
    return {
        "classes": classes,
        "answer": math.log(classes),
        "mistakes": {"bits": math.log2(classes)},
    }
