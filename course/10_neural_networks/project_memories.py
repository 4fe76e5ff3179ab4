"""A Hopfield network mends damaged patterns.

It stores a few letters, and recalls them from copies with flipped pixels. Then it is given more and
more random patterns, until its memory fails. The data is synthetic.
"""

import numpy as np

from grader.checks import as_array, as_parts

# Draw your own, all of one size. Patterns that are much alike get mixed up.
PICTURES = [
    "####### ...#... ...#... ...#... ...#... ...#... ...#...",
    "#.....# .#...#. ..#.#.. ...#... ..#.#.. .#...#. #.....#",
    ".#####. #.....# #.....# #.....# #.....# #.....# .#####.",
]
FLIPPED = 0.15  # the share of the pixels that are damaged
LOADS = (2, 4, 7, 10, 14, 20)  # the numbers of random patterns to store
TRIALS = 20  # recalls at each load


def damaged(rng, pattern):
    return np.where(rng.permutation(len(pattern)) < FLIPPED * len(pattern), -pattern, pattern)


def recall(student, patterns, probe):
    return as_array(as_parts(student.hopfield(patterns, probe), "W", "state")[1], "the state")


def run(student, figure):
    rng = np.random.default_rng(0)
    pixels = np.array([[list(row) for row in picture.split()] for picture in PICTURES])
    patterns = np.where(pixels == "#", 1, -1).reshape(len(pixels), -1)
    units = patterns.shape[1]
    left, middle, right = figure.subfigures(1, 3, width_ratios=[4, 3, 4])

    mended = 0
    places = left.subplots(len(patterns), 3, squeeze=False)
    for row, pattern in zip(places, patterns, strict=True):
        probe = damaged(rng, pattern)
        state = recall(student, patterns, probe)
        mended += np.array_equal(state, pattern)
        for axes, image in zip(row, (pattern, probe, state), strict=True):
            axes.imshow(image.reshape(pixels.shape[1:]), cmap="gray_r", vmin=-1, vmax=1)
            axes.set(xticks=[], yticks=[])
    for axes, title in zip(places[0], ("stored", "damaged", "recalled"), strict=True):
        axes.set_title(title)
    yield f"{mended} of {len(patterns)} damaged pictures are recalled exactly."

    links = np.zeros((units, units))
    for pattern in 1.0 * patterns:
        links = as_array(student.hebb_update(links, pattern, pattern, 1.0), "W", links.shape)
    axes = middle.subplots()
    shades = axes.imshow(links * (1 - np.eye(units)), cmap="RdBu_r")
    middle.colorbar(shades, ax=axes, location="bottom", label="weight")
    axes.set(title="What Hebb's rule stores", xlabel="unit", ylabel="unit")

    shares = []
    for count in LOADS:
        stores = rng.choice([-1, 1], (TRIALS, count, units))
        hits = [np.array_equal(recall(student, s, damaged(rng, s[0])), s[0]) for s in stores]
        shares.append(np.mean(hits))
        yield f"{count:2} random patterns in {units} units: {shares[-1]:.0%} of recalls are exact."
    axes = right.subplots()
    axes.plot(LOADS, shares, "o-")
    axes.set(xlabel="random patterns stored", ylabel="share of exact recalls", ylim=(-0.05, 1.05))
