"""Sharing a load among generators, by the primal and by the dual.

Each generator has a quadratic cost and a cap, and together they must meet a demand. The KKT
conditions give the cheapest plan directly. The dual finds it by looking for the right price. The
numbers are synthetic.
"""

import numpy as np

from grader.checks import as_array, as_parts

COSTS = (1.0, 2.0, 4.0)  # an output x costs a generator this times x squared
CAPS = (2.0, 4.0, 4.0)  # the most that each can give
DEMAND = 6.0
FIRST_PRICE = 0.0  # where the search for the price starts
STEPS = 30


def run(student, figure):
    costs, caps = np.array(COSTS, dtype=float), np.array(CAPS, dtype=float)
    if len(costs) != len(caps) or not 0 < DEMAND < caps.sum():
        yield "Give each generator a cost and a cap, and keep DEMAND between 0 and the caps' sum."
        return

    # Guess that no cap is active. Hold each one that is then broken as an equality, and try again.
    active = np.zeros(len(caps), dtype=bool)
    for _ in caps:
        A = np.vstack([-np.ones(len(caps)), np.eye(len(caps))[active]])
        sides = np.append(-DEMAND, caps[active])
        found = student.lagrange_quadratic(np.diag(2 * costs), np.zeros(len(caps)), A, sides)
        plan, multipliers = as_parts(found, "x", "multipliers")
        plan, multipliers = as_array(plan, "x", caps.shape), as_array(multipliers, "λ", sides.shape)
        if np.all(plan <= caps + 1e-9):
            break
        active |= plan > caps + 1e-9
    least, cap_prices = costs @ plan**2, np.zeros(len(caps))
    cap_prices[active] = multipliers[1:]
    yield f"The cheapest plan is {plan.round(2).tolist()}, at a cost of {least:.2f}."
    yield (
        f"The demand's multiplier is {multipliers[0]:.2f}, and those of the caps are "
        f"{cap_prices.round(2).tolist()}. A cap with room to spare has the price 0."
    )

    def offers(price):
        """The outputs that minimise the Lagrangian. Here each generator minds its own cap."""
        return np.clip(price / (2 * costs), 0, caps)

    def dual(price):
        return costs @ offers(price) ** 2 + price * (DEMAND - offers(price).sum())

    def surplus(price):
        """The gradient of minus the dual function, so descending it climbs the dual."""
        return np.array([offers(price[0]).sum() - DEMAND])

    rate = 1 / np.sum(1 / (2 * costs))
    walk = student.gradient_descent(surplus, np.array([float(FIRST_PRICE)]), rate, STEPS, 1e-4)
    prices = as_array(walk, "the path", (None, 1))[:, 0]
    bound = dual(prices[-1])
    yield (
        f"At step {len(prices) - 1} up the dual, the price is {prices[-1]:.2f} and its lower "
        f"bound is {bound:.2f}, which leaves a gap of {abs(least - bound):.3f}."
    )

    left, right = figure.subplots(1, 2)
    names = [f"{i + 1}\ncap's price {price:.1f}" for i, price in enumerate(cap_prices)]
    left.bar(names, plan, label="output")
    left.bar(names, caps, fill=False, ls="--", label="cap")
    left.set(title="The cheapest plan", xlabel="generator", ylim=(0, 1.25 * caps.max()))
    left.legend(ncols=2)
    grid = np.linspace(0, max(2 * multipliers[0], *prices), 100)
    right.plot(grid, [dual(price) for price in grid], label="the dual function")
    right.plot(prices, [dual(price) for price in prices], "o", label="steps")
    right.axhline(least, color="0.4", ls="--", label="the cheapest plan's cost")
    right.set(title="Every price gives a lower bound", xlabel="price λ", ylabel="cost")
    right.legend()
