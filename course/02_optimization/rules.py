"""The functions that the cases hand over, and what makes a random search right."""

import numpy as np

from grader.checks import as_vector, expect, in_sandbox, require, usable


@in_sandbox
def product_and_square(x):
    return np.array([x[0] * x[1], x[0] ** 2, 5 * x[1]])


@in_sandbox
def cubic(x):
    return x[0] ** 3 + x[0] * x[1] ** 2


@in_sandbox
def bowl(x):
    return float(np.sum(np.square(x)))


@in_sandbox
def bowl_gradient(x):
    return 2 * np.asarray(x)


@in_sandbox
def quadratic_gradient(Q, c, x):
    """The gradient of ½ xᵀQx + cᵀx."""
    return Q @ x + c


@in_sandbox
def constant(value, x):
    return value


@in_sandbox
def exponential_gradient(x):
    """The gradient of Σ exp(x) - 2x."""
    return np.exp(x) - 2


@in_sandbox
def exponential_curvature(x):
    return np.diag(np.exp(x))


@in_sandbox
def ramp(x):
    return float(x[0])


@in_sandbox
def count_ones(rows):
    return np.sum(rows, axis=-1)


def is_usual(count, chances):
    """Could so many of independent events with these chances happen? Errs once in 10⁸."""
    spread = np.sqrt(np.sum(chances * (1 - chances)))
    return abs(count - np.sum(chances)) <= 5.8 * spread + 4


@usable(as_vector, 0)
def is_annealing_run(got, want, f, x0, radius, temperatures, seed):
    best, path = got
    expect(path[0], x0, "path[0], the start,")
    moves = np.diff(path, axis=0)
    require(
        np.abs(moves).max() <= radius + 1e-9,
        "A step changes a coordinate by more than radius.",
        mistake="step_too_long",
    )
    made = moves[moves.any(axis=1)]
    require(
        made.all(),
        "A step leaves some coordinates as they were. Each gets a random number in every step.",
        mistake="some_coordinates_only",
    )
    require(
        len(made) < 3 or np.ptp(np.abs(made)) > 1e-9,
        "All steps have the same size. Any size up to radius should be possible.",
        mistake="fixed_step_size",
    )
    require(
        len(x0) == 1 or len(made) < 3 or np.ptp(made, axis=1).max() > 1e-9,
        "Every step adds the same number to all coordinates. Each needs a draw of its own.",
        mistake="one_draw_for_all_coordinates",
    )
    costs = np.array([f(x) for x in path])
    require(
        np.all(np.diff(costs) < 30 * temperatures),
        "The path climbs by over 30 times that step's temperature, which has a chance of e^-30.",
        mistake="climbs_too_often",
    )
    require(
        np.abs(path - best).max(axis=1).min() <= 1e-6 and f(best) <= costs.min() + 1e-6,
        "best is not the lowest point of the path. A search that can climb may have left it "
        "behind, even at the start.",
        mistake="best_not_kept",
    )


def climbs_the_ramp_as_it_should(got, want, f, x0, radius, temperatures, seed):
    """On f(x) = x[0], the chance of each kind of step is the same everywhere."""
    is_annealing_run(got, want, f, x0, radius, temperatures, seed)
    moves = np.diff(got[1][:, 0])
    ups, downs = np.sum(moves > 0), np.sum(moves < 0)
    require(
        is_usual(downs, np.full(len(moves), 0.5)),
        f"On a ramp, half the proposals lead down and all those are taken, but {downs} of your "
        f"{len(moves)} steps go down.",
    )
    require(
        0.85 * radius < np.abs(moves).max(),
        "No step comes near the full radius.",
        mistake="steps_too_short",
    )
    steepness = radius / temperatures
    chances = -np.expm1(-steepness) / (2 * steepness)
    require(
        is_usual(ups, chances),
        f"{ups} of your {len(moves)} steps go up the ramp. At these temperatures, about "
        f"{chances.sum():.0f} should.",
        mistake="climbs_too_often" if ups > chances.sum() else "climbs_too_seldom",
    )


def is_generation(got, want, f, population, generations, crossover_rate, mutation_rate, seed):
    require(np.all((got == 0) | (got == 1)), "The population must hold only 0 and 1.")
    costs, first_costs = f(got), f(population)
    require(
        costs.min() <= first_costs.min() + 1e-9,
        "The cheapest individual was lost. A copy of it goes into each new generation unchanged.",
        mistake="elite_lost",
    )
    if generations == 0:
        require(
            sorted(got.tolist()) == sorted(population.tolist()),
            "After 0 generations the population is still the first one.",
        )
    if crossover_rate == 0 and mutation_rate == 0:
        require(
            set(map(tuple, got.tolist())) <= set(map(tuple, population.tolist())),
            "With both rates at 0, every child is a copy of a parent.",
        )


def is_usual_share(marked, chance):
    # The slack lets children be bred in pairs, which share their luck.
    return abs(marked.mean() - chance) <= 7.5 * np.sqrt(chance * (1 - chance) / len(marked)) + 0.005


def breeds_as_it_should(got, want, f, population, generations, crossover_rate, mutation_rate, seed):
    """One generation without mutation, from equally many rows of zeros (cheap) and of ones."""
    is_generation(got, want, f, population, generations, crossover_rate, mutation_rate, seed)
    cheap = got[:, 0] == 0
    require(
        is_usual_share(cheap, 0.75),
        "Half the rows are cheap, so 75% of the tournaments should yield a cheap parent. "
        f"{cheap.mean():.0%} of your children start with the bit of one.",
        mistake="wrong_selection",
    )
    switches = np.diff(got, axis=1) != 0
    mixed = switches.any(axis=1)
    require(
        switches.sum(axis=1).max() <= 1,
        "A child changes parents more than once. Crossover makes a single cut.",
        mistake="several_cuts",
    )
    require(
        is_usual_share(mixed, 0.375 * crossover_rate),
        f"About {0.375 * crossover_rate:.0%} of the children should mix two unlike parents, and "
        f"{mixed.mean():.0%} of yours do. Look at the crossover rate, the range of the cut, and "
        "how each of the two parents is picked.",
        mistake="wrong_crossover",
    )
    require(
        crossover_rate < 1 or switches.any(axis=0).all(),
        "Some of the cuts from 1 to n - 1 never occur.",
        mistake="wrong_crossover",
    )


def mutates_as_it_should(got, want, f, population, *settings):
    """One generation from rows of zeros, so that every 1 is a mutation."""
    is_generation(got, want, f, population, *settings)
    rate = settings[2]
    untouched = (1 - rate) ** got.shape[1]
    require(
        is_usual_share(got.ravel(), rate) and is_usual_share(~got.any(axis=1), untouched),
        f"{got.mean():.0%} of the bits flipped, in {got.any(axis=1).mean():.0%} of the rows. With "
        f"a draw for each bit it would be about {rate:.0%}, in {1 - untouched:.0%} of the rows.",
        mistake="wrong_mutation",
    )


def alternates_as_it_should(got, want, f, population, generations, *settings):
    """From rows of ones, with every bit of every child flipped."""
    is_generation(got, want, f, population, generations, *settings)
    require(
        f(got).min() == 0,
        "The first children should be rows of zeros, and one of them should last to the end. "
        "Is the elite chosen anew in every generation?",
    )
    require(
        np.mean(got != generations % 2) > 0.5,
        f"Every bit flips in every generation, so after {generations} of them most bits should be "
        f"{1 - generations % 2}. Are there that many generations, each bred from the last?",
    )


def gets_close(got, want, f, *arguments):
    """A long run, where the cost is the number of wrong bits."""
    is_generation(got, want, f, *arguments)
    require(
        f(got).min() <= 5,
        f"The best individual still has {f(got).min()} wrong bits, where this many generations "
        "leave 5 at most. Does each generation breed from the last, by its own costs?",
    )
