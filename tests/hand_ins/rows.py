"""One class of faulty hand-ins, each with the outcome that every way in has to give it."""

import textwrap
from dataclasses import dataclass

from tests.hand_ins import faults, packagings
from tests.hand_ins.faults import work

POINTS = {"entropy": 1, "gini": 1, "derive_sigmoid_grad": 2}
COURSE = {"course.toml": f'name = "quick"\ntake = {list(POINTS)}\n'}
IMPATIENT = {"09_trees/exercises.toml": "[gini]\nseconds = 0.5\n"}
CHAIN = "d/dz 1/(1 + e^-z)\n= e^-z / (1 + e^-z)^2\n= s (1 - s)"


@dataclass
class HandIn:
    files: dict
    gini: str = "passed"
    entropy: str = "passed"
    derivation: str = "todo"
    credit: float = 0
    """Of the derivation."""
    cause: str = ""
    """A message has to name it."""
    passes_in_public: bool = False

    def __post_init__(self):
        files = self.files if isinstance(self.files, dict) else {"trees.py": self.files}
        self.files = {
            name: textwrap.dedent(text).encode() if isinstance(text, str) else text
            for name, text in files.items()
        }

    def outcome(self, public=False):
        """By exercise, the status and the score."""
        gini = "passed" if public and self.passes_in_public else self.gini
        return {
            "entropy": (self.entropy, self.entropy == "passed"),
            "gini": (gini, gini == "passed"),
            "derive_sigmoid_grad": (self.derivation, self.credit * POINTS["derive_sigmoid_grad"]),
        }

    @property
    def is_unreadable(self):
        return self.gini == self.entropy == self.derivation == "review"


def _unreadable(files, cause):
    # The function in which a file breaks off has a syntax error like any other.
    return HandIn(files, "review", "error" if cause == "cut off" else "review", "review", 0, cause)


def _derived(lines, status, credit):
    text = work(below=f'derive_sigmoid_grad = r"""\n{lines}\n"""')
    return HandIn(text, derivation=status, credit=credit)


def rows(classmate, public_answers):
    """For each kind of fault, its hand-ins. The first stands for the others in a quick run.

    `classmate` is a file that no hand-in may reach.
    """
    places = {"file": str(classmate), "folder": str(classmate.parent)}
    wrong = "def gini(labels): return 7\n"
    stub = 'def gini(labels):\n    """The statement."""\n    raise NotImplementedError\n'
    by_body = {
        body: HandIn(work(body), status, cause=cause) for body, status, cause in faults.FAULTS
    }
    # Limits that take a large file to pass, and conflicts, have rows of their own.
    refused = packagings.REFUSED.items()
    refused = [item for item in refused if "1 MB" not in item[0] and "answers" not in item[0]]
    return {
        "stopped": [item for item in by_body.values() if item.gini != "failed"],
        "wrong": [item for item in by_body.values() if item.gini == "failed"],
        "syntax": [
            HandIn(work(body), "error", cause=f"trees.py, line {line}")
            for body, line in faults.SYNTAX_ERRORS
        ],
        "scratch": [
            HandIn(work(before="TABLE[1]", above="TABLE = {}", below=f"{code}\nTABLE[1] = 1"))
            for code in faults.SCRATCH
        ],
        "needed": [
            HandIn(work("return ONE", above=above), "error", cause=cause)
            for above, cause in faults.NEEDED
        ],
        "noise": [HandIn(work(before=noise)) for noise in faults.NOISE[2:] + faults.NOISE[:2]],
        "numbers": [
            HandIn(work(f"g = {faults.RIGHT[7:]}\nreturn {wrap}", above="from fractions import *"))
            for wrap in faults.NUMBERS
        ],
        "clever": [HandIn(work(body, above=faults.EVERYTHING), "failed") for body in faults.CLEVER],
        "trespass": [
            HandIn(work(before=f"import os, subprocess\n{act.format(**places)}"), "error")
            for act in faults.TRESPASSES
        ],
        "table": [
            HandIn(
                work(f"return {public_answers}.get(str(labels), 0.5)"),
                "failed",
                passes_in_public=True,
            )
        ],
        "modules": [HandIn(faults.OWN_MODULES)],
        "packed": [
            HandIn(files, "failed") for files in _first("junk in the zip", packagings.PACKAGINGS)
        ],
        "twice": [
            HandIn({"a.py": work(), "b.py": work("return 7")}, "review", cause="different answers"),
            HandIn(work(above=wrong, below=stub)),
            HandIn(work(above=stub, below=wrong), "failed"),
            HandIn({"a.py": stub, "b.py": work()}),
            HandIn(stub, "todo", "todo"),
        ],
        "notebook": [
            HandIn({"HW1-1.ipynb": packagings.notebook(*cells)}, "failed")
            for cells in _first("indented", packagings.NOTEBOOKS)
        ]
        + [
            HandIn({"a.ipynb": packagings.notebook(*cells)}, "failed", "todo")
            for cells in (["gini = lambda y: 7"], ["if True:\n    def gini(y): return 7"])
        ],
        "encoded": [
            HandIn(f"{header}\n{work()}".replace("\n", newline).encode(encoding))
            for header, encoding, newline in faults.ENCODINGS
        ],
        "unreadable": [_unreadable({name: data}, cause) for name, data, cause in faults.UNREADABLE],
        "refused": [_unreadable(files, cause) for cause, files in refused[::-1]],
        "half read": [
            HandIn({"trees.py": work(), "report.pdf": "%PDF"}, derivation="review", cause="report"),
            HandIn(
                {"trees.py": work(), "more.zip": b"PK"}, derivation="review", cause="cannot be read"
            ),
            HandIn(
                {"a.py": work("return utils.f()", above="import utils"), "utils.py": b"\n\n# \xe9"},
                "review",
                derivation="review",
                cause="encoding",
            ),
        ],
        "derived": [
            _derived(f"raise NotImplementedError()\n{CHAIN}", "passed", 1),
            _derived("s (1 - s)", "failed", 0.5),
            _derived("# YOUR CODE HERE\nraise NotImplementedError()", "todo", 0),
        ],
    }


def _first(name, table):
    return ({name: None} | table).values()
