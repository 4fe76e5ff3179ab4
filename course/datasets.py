"""The tables in data/, and the preparation that several projects share."""

import csv
from pathlib import Path

import numpy as np

DATA = Path(__file__).parent / "data"


def load(name, dtype=float):
    """Return (X, y, the names of X's columns). y is the table's last column.

    `name` is a table of data/, or the path of a CSV file with a row of headings. With numbers in
    X, labels that are words are numbered from 0, in their sorted order.
    """
    places = [DATA / f"{name}.csv", Path(name), DATA / name, DATA.parent / name]
    path = next((place for place in places if place.is_file()), None)
    if path is None:
        raise ValueError(f"there is no table {name}. Name a CSV file, or a table of {DATA}")
    names, *rows = _rows(path)
    cells = np.array(rows)
    if dtype is str:
        return cells[:, :-1], cells[:, -1], names[:-1]
    if all(mark in "".join(cells[:, :-1].flat) for mark in ",."):
        raise ValueError(f"{path} has numbers with commas and with points. Save it with points")
    X = np.column_stack([_numbers(cells[:, j], title) for j, title in enumerate(names[:-1])])
    return X.astype(dtype), _labels(cells[:, -1], names[-1]), names[:-1]


def _rows(path):
    """From the headings on, whichever separator the file has."""
    lines = path.read_text(encoding="utf-8-sig", errors="backslashreplace").splitlines()
    if any("\0" in line for line in lines):
        raise ValueError(f"{path} is a workbook or UTF-16. Save it as CSV (UTF-8)")
    tables = []
    for separator in "\t;,|":
        rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter=separator)]
        tables.append([row for row in rows if sum(map(bool, row)) > 1])  # no title or empty row
    rows = max(tables, key=len)
    if len(rows) < 2:
        raise ValueError(f"{path} needs a row of headings, and rows of two columns or more")
    kept = [j for j in range(max(map(len, rows))) if any(row[j:] and row[j] for row in rows)]
    for row in rows:
        if len(row) <= kept[-1]:
            raise ValueError(f"{path} has a row of another length than the others: {row}")
    if all(_number(rows[0][j]) is not None for j in kept[:-1]):
        raise ValueError(f"{path} starts with numbers. Put a row of headings above them")
    return [[row[j] for j in kept] for row in rows]


def _number(cell):
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return None


def _numbers(cells, title):
    after_commas = {len(cell.partition(",")[2]) for cell in cells}
    if after_commas - {0} == {3} and not any(cell.lstrip("-").startswith("0,") for cell in cells):
        raise ValueError(f"a comma in {title} may mark decimals or thousands. Save it with points")
    numbers = [_number(cell) for cell in cells]
    for cell, number in zip(cells, numbers, strict=True):
        if number is None or not np.isfinite(number):
            raise ValueError(f"the column {title} holds {str(cell)!r}, which is no number")
    return np.array(numbers)


def _labels(cells, title):
    if not all(cells):
        raise ValueError(f"a row has no {title}. Fill it in, or delete the row")
    numbers = [_number(cell) for cell in cells]
    if None in numbers:
        return np.unique(np.char.lower(cells), return_inverse=True)[1]
    y = np.array(numbers)
    return y.astype(int) if (y == y.round()).all() else y


def shuffled(X, y):
    """The same order on every run."""
    order = np.random.default_rng(0).permutation(len(y))
    return X[order], y[order]


def standardised(X, like):
    """Put X in the units in which each column of `like` has mean 0 and deviation 1."""
    return (X - like.mean(axis=0)) / like.std(axis=0)
