"""Packing a rucksack by breeding.

A bit string says which items to take. A genetic algorithm looks for the most valuable load within
a limit on the weight, against blind guessing with as many tries. The items are synthetic.
"""

import numpy as np

from grader.checks import as_array

ITEMS = 40
SHARE = 0.3  # the share of the items' total weight that the rucksack holds
POPULATION = 30
GENERATIONS = 60
CROSSOVER_RATE = 0.9
MUTATION_RATE = 0.025  # the chance that a bit flips
SEED = 0


def run(student, figure):
    rng = np.random.default_rng(SEED)
    values, weights = rng.integers(1, 30, (2, ITEMS))
    limit = int(SHARE * weights.sum())

    def worth(rows):
        """A load that is too heavy scores minus its excess, which points the way back."""
        excess = np.asarray(rows) @ weights - limit
        return np.where(excess > 0, -excess, np.asarray(rows) @ values)

    def guesses():
        return (rng.random((POPULATION, ITEMS)) < SHARE).astype(int)

    rows = guesses()
    bred, guessed = [worth(rows).max()], [worth(rows).max()]
    for _ in range(GENERATIONS):
        settings = CROSSOVER_RATE, MUTATION_RATE, int(rng.integers(2**31))
        children = student.genetic_minimize(lambda loads: -worth(loads), rows, 1, *settings)
        rows = as_array(children, "the population", rows.shape, int)
        bred.append(worth(rows).max())
        guessed.append(max(guessed[-1], worth(guesses()).max()))

    # Whole weights allow an exact answer: the best value for each capacity, an item at a time.
    exact = np.zeros(limit + 1, dtype=int)
    for value, weight in zip(values, weights, strict=True):
        exact[weight:] = np.maximum(exact[weight:], exact[:-weight] + value)
    yield f"Breeding finds a load worth {bred[-1]}, and guessing one worth {guessed[-1]}."
    yield f"The best possible is {exact[-1]}."

    axes = figure.subplots()
    axes.plot(bred, "o-", ms=4, label="genetic algorithm")
    axes.plot(guessed, "s-", ms=4, label="blind guessing")
    axes.axhline(exact[-1], color="0.4", ls="--", label="the best possible")
    axes.fill_between(range(len(bred)), guessed, bred, alpha=0.15)
    axes.set(title=f"{ITEMS} items", xlabel="generation", ylabel="value of the best load so far")
    axes.legend(loc="lower right")
