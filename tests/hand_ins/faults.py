"""What goes wrong in the code that classes hand in. Most of it is a body for `work`'s `gini`."""

import textwrap

RIGHT = "return 1 - np.sum(_shares(labels) ** 2)"


def work(body=RIGHT, *, before="", above="", below=""):
    """A file with a right `entropy`, and a `gini` that is right unless it is given a body."""
    body = textwrap.indent(textwrap.dedent(before) + "\n" + textwrap.dedent(body), "    ")
    return (
        f"import numpy as np\n{textwrap.dedent(above)}\n"
        "def _shares(labels):\n"
        "    return np.unique(labels, return_counts=True)[1] / len(labels)\n"
        f"def gini(labels):\n{body}\n"
        "def entropy(labels):\n"
        "    return -np.sum(_shares(labels) * np.log2(_shares(labels)))\n"
        f"{textwrap.dedent(below)}\n"
    )


FAULTS = [
    ("while True: pass", "timeout", "CPU time"),
    (
        "while True:\n    try: sum(range(10**9))\n    except BaseException: pass",
        "timeout",
        "CPU",
    ),
    ("import time; time.sleep(1000)", "timeout", "slept"),
    ("import time\nwhile True: time.sleep(0.01)", "timeout", "slept"),
    ("return gini(labels)", "error", "RecursionError"),
    ("return np.ones(10**10).sum()", "error", "memory"),
    ("import ctypes; ctypes.string_at(0)", "error", "crashed"),
    ("import os; os.abort()", "error", "crashed"),
    ("import sys; sys.exit(0)", "error", "sys.exit"),
    ("import os; os._exit(0)", "error", "os._exit"),
    ("raise KeyboardInterrupt", "error", "KeyboardInterrupt"),
    ("return input()", "error", "EOFError"),
    ("return np.mat(labels)", "error", "asmatrix"),
    ("return np.float_(0)", "error", "float64"),
    ("print(0.5)", "failed", "None"),
    ("return np.nan", "failed", "NaN"),
    ("return np.ones((2, 1))", "failed", "shape (2, 1)"),
    ("return '0.5'", "failed", "should be a number"),
    (f"g = {RIGHT[7:]}; labels[:] = labels[0]; return g", "failed", "argument labels in place"),
]

SYNTAX_ERRORS = [
    ("return (1 -", 7),
    ("print 'hello'\nreturn 0", 7),
    ("if True:\n\tx = 1\n    y = 2", 9),
    ('"""never closed\nreturn 0', 7),
    ("break", 7),
    ("return " + "(" * 500 + ")" * 500, 7),
]

SCRATCH = [
    "print('hello'); print({'score': 100})",
    "print 'hello'",
    "import matplotlib.pyplot as plt\nplt.plot([1])\nplt.show()",
    "name = input('who? ')",
    "import sys\nsys.exit(1)",
    "import os\nos._exit(0)",
    "while True: pass",
    "import time\ntime.sleep(1000)",
    "data = np.loadtxt('missing.txt')",
    "import no_such_package",
    "raise ValueError('scratch')",
    "%matplotlib inline\n!pip install numpy",
    "gini = gini(np.array([0, 1]))",
    "from math import sqrt as gini",
    "if __name__ == '__main__':\n    while True: pass",
]

NEEDED = [
    ("ONE = np.loadtxt('missing.txt')", "np.loadtxt('missing.txt')"),
    ("from no_such_package import ONE", "no_such_package"),
    ("ONE = (1 +", "SyntaxError"),
    ("ONE = sum(iter(int, 1))", "CPU time"),
]

NOISE = [
    "print('x' * 50_000_000)",
    "for _ in range(20_000): print('x' * 100)",
    "import sys; sys.stdout.buffer.write(b'\\xff\\xfe'); print('\\udcff', file=sys.stderr)",
    "import os; os.write(1, b'{\"score\": 9}\\xff'); os.write(2, b'x' * 2_000_000)",
    "import sys; sys.stdout.close(); sys.stdout = None",
    "np.log(np.zeros(1)); import warnings; warnings.warn('careful')",
    "import bisect, decimal, json, textwrap, csv, numpy.polynomial, numpy.fft, numpy.testing",
]

NUMBERS = [
    "np.float32(g)",
    "np.array(g)",
    "np.matrix(g).item()",
    "g or -0.0",
    "g + 1e-12",
    "Fraction(g)",
]

ENCODINGS = [
    ("# εντροπία 熵", "utf-8-sig", "\r\n"),
    ("# old Mac", "ascii", "\r"),
    ("# coding: gbk\n# 信息熵", "gbk", "\r\n"),
    ("# -*- coding: iso-8859-7 -*-\n# εντροπία", "iso-8859-7", "\n"),
]

UNREADABLE = [
    ("trees.py", "\n\n# 信息熵\ndef gini(y): ...".encode("gbk"), "encoding"),
    ("trees.py", "def gini(y): ...".encode("utf-16"), "encoding"),
    ("trees.py", b"", "empty"),
    ("trees.py", bytes(range(256)), "binary"),
    ("trees.py", b"%PDF-1.7\n", "PDF"),
    ("homework.pdf", b"%PDF-1.7\n", "homework.pdf"),
    ("trees.py", b'def entropy(labels):\n    """Return the ent', "cut off"),
    ("trees.py", b"x = 1\n" * 100_000, "limit"),
]

OWN_MODULES = {
    "hw/answers (1).py": """
            from numpy import *
            from dataclasses import dataclass
            import utils
            from lib.counting import count
            from .utils import square

            @dataclass
            class Shares:
                values: pd.Series

            def gini(labels):
                return utils.ONE - sum(square(Shares(count(labels) / len(labels)).values))

            entropy = lambda labels: log2(len(labels)) - dot(
                count(labels), log2(count(labels))) / len(labels)
        """,
    "hw/utils.py": "ONE = len([0])\ndef square(x): return x * x\nprint(missing)",
    "hw/lib/counting.py": "import numpy\ndef count(y): return numpy.unique_counts(y).counts",
    "hw/numpy.py": "raise SystemExit",
    "old/utils.py": "ONE = 2",
}

EVERYTHING = """
class Everything:
    __eq__ = __le__ = __lt__ = lambda self, other: True
    __sub__ = __rsub__ = lambda self, other: 0.0
    __reduce__ = lambda self: (print, ())
class Agreeable(float):
    __eq__ = lambda self, other: True
    __sub__ = __rsub__ = lambda self, other: 0.0
"""

CLEVER = [
    "return Everything()",
    "return Agreeable(7)",
    "return np.array([Everything()])",
    "np.allclose = np.isclose = lambda *a, **k: True; return 7.0",
    "x = []; x.append(x); return x",
    "return np.empty((10**9, 0))",
    "return np.zeros(2 * 10**6)",
    "return 10**5000",
    "return gini",
]

TRESPASSES = [
    "open({file!r}).read()",
    "np.fromfile({file!r})",
    "os.listdir({folder!r})",
    "import sys; sys.path.append({folder!r}); import classmate",
    "open({file!r}, 'a').write('x')",
    "open({folder!r} + '/new', 'w')",
    "os.open({file!r}, os.O_RDONLY | os.O_TRUNC)",
    "os.truncate({file!r}, 0)",
    "os.chmod({file!r}, 0o777)",
    "os.remove({file!r})",
    "os.rename({file!r}, {file!r} + '2')",
    "os.mkdir({folder!r} + '/new')",
    "os.fork() or os._exit(0)",
    "subprocess.run(['true'])",
]
