"""What is a fair rent?

Three linear models predict the rent of a flat: from its area alone, with its district and condition
as well, and with a logarithmic link. The data is synthetic: each of these multiplies the rent.
"""

import numpy as np

from grader.checks import as_array, as_number, as_parts

TRAIN_ROWS = 80  # flats to learn from, 30 or more
TEST_ROWS = 150  # flats to test on
DISTRICTS = {"harbour": 1.0, "centre": 1.6, "outskirts": 0.7}  # the factor that each gives the rent
CONDITIONS = {"worn": 0.8, "fair": 1.0, "new": 1.25}  # likewise, in order
GROWTH = 0.012  # of the logarithm of the rent, for each square metre
NOISE = 0.06  # roughly the share by which like flats differ
DISTRICTS_ORDERED = False  # True encodes the district wrongly, as one column


def run(student, figure):
    chance, count = np.random.default_rng(0), TRAIN_ROWS + TEST_ROWS
    area = chance.uniform(25, 140, count)
    rent, columns = 350 * np.exp(GROWTH * area + chance.normal(0, NOISE, count)), [area]
    for factors, ordered in ((DISTRICTS, DISTRICTS_ORDERED), (CONDITIONS, True)):
        levels = np.array(list(factors))
        values = chance.choice(levels, count)
        rent *= [factors[value] for value in values]
        encoded = as_array(student.encode_attribute(values, levels, ordered), shape=(count, None))
        # One-hot columns add up to the intercept's column of ones, so the first has to go.
        columns.append(encoded if ordered else encoded[:, 1:])
    X, train, test = np.column_stack(columns), slice(TRAIN_ROWS), slice(TRAIN_ROWS, None)

    line = student.simple_least_squares(area[train], rent[train])
    slope, height = map(as_number, as_parts(line, "w", "b"))
    yield f"By the area alone, one more square metre adds {slope:.1f} to the rent."
    w, b = as_parts(student.least_squares(X[train], rent[train]), "w", "b")
    models = {
        "Area alone": slope * area[test] + height,
        "All features": X[test] @ as_array(w, "w", X.shape[1:]) + as_number(b, "b"),
        "With the link": as_array(student.log_linear(X[train], rent[train], X[test])),
    }
    panels = figure.subplots(1, len(models), sharey=True)
    for axes, (name, guesses) in zip(panels, models.items(), strict=True):
        miss = np.linalg.norm(guesses - rent[test]) / np.sqrt(TEST_ROWS)
        yield f"{name}: the test rents are missed by {miss:.0f} (root mean square)."
        axes.scatter(rent[test], guesses, s=16)
        axes.axline((0, 0), slope=1, color="black", ls=":")
        axes.set(title=f"{name}: off by {miss:.0f}", xlabel="true rent")
    panels[0].set_ylabel("predicted rent")
