"""Notebooks as people write them. IPython says whether each one's `gini` is right.

Each is a list of cells, and may end with a table of further files.
"""

NP = "import numpy as np"
SHARES = "def shares(y):\n    return np.unique(y, return_counts=True)[1] / len(y)"
GINI = "def gini(y):\n    return 1 - np.sum(shares(y) ** 2)"
WRONG = "def gini(y):\n    return 7"
WITH_ONE = "def gini(y):\n    return ONE - np.sum(shares(y) ** 2)"
UTILS = f"{NP}\n{SHARES}\n"


def _gini(*lines):
    return "\n    ".join(["def gini(y):", *lines])


def _doing(*lines):
    return _gini(*lines, "return 1 - np.sum(shares(y) ** 2)")


def _one(*cells):
    return [NP, SHARES, WITH_ONE, *cells]


IMPORTS = {
    "in one line": ["import scipy as sp, numpy as np", SHARES, GINI],
    "with semicolons": ["import sklearn; import numpy as np", SHARES, GINI],
    "in one try": [
        f"try:\n    import scipy\n    {NP}\nexcept ImportError:\n    pass",
        SHARES,
        GINI,
    ],
    "in a try that gives up": [
        f"try:\n    import scipy\n    {NP}\n    ONE = 1\nexcept ImportError:\n    np = ONE = None",
        SHARES,
        WITH_ONE,
    ],
    "with a fallback": [
        "try:\n    import scipy.special\n    FAST = True\nexcept ImportError:\n    FAST = False",
        NP,
        SHARES,
        _doing("if FAST: return 1 - scipy.special.exp2(2 * np.log2(shares(y))).sum()"),
    ],
    "a package that is only asked about": [
        f"{NP}\nfrom scipy import sparse",
        SHARES,
        _doing("if isinstance(y, sparse.csr_array): y = y.toarray()", "print(sparse.eye(2) * 3)"),
    ],
    "pylab": ["%pylab inline", "def gini(y): return 1 - sum((unique_counts(y)[1] / len(y)) ** 2)"],
    "all of pylab": ["from pylab import *", SHARES, _doing("assert max(0, norm([1]))")],
    "in a function": ["def load():\n    global np\n    import numpy as np\nload()", SHARES, GINI],
}

MAGICS = {
    "time": [NP, f"%%time\n{SHARES}", f"\n%%capture out\n%%time\n{WITH_ONE}", "%time ONE = 1"],
    "a timed value": _one("ONE = %time 3 - 2"),
    "timeit keeps no name": [NP, SHARES, GINI, f"%%timeit -n1 -r1\n{WRONG}"],
    "a quote in a command": _one("!echo it's (\n%env A=1\nif True:\n    !true\n    ONE = 1"),
    "a continued command": _one("!echo a \\\n    b\nONE = 1"),
    "a command in a string": _one("%pwd\nONE = len('''\n!pwd''') - 4"),
    "help": _one("np.*log*?\n?len\nONE = 1"),
    "prompts": [
        f">>> {NP}\n>>> def shares(y):\n...     return np.unique_counts(y)[1] / len(y)\n...",
        GINI,
    ],
    "numbered prompts": [NP, SHARES, "In [3]: " + GINI.replace("\n", "\n   ...: ")],
    "run": ["%run utils.py", GINI, {"utils.py": UTILS}],
    "run with no percent": ["run utils", GINI, {"utils.py": UTILS}],
    "run, as the main program": _one(
        "%run ./lib/one.py", {"lib/one.py": "if __name__ == '__main__': ONE = 1"}
    ),
    "run keeps its own globals": [
        "%run utils.py",
        "POWER = 5",
        "def gini(y): return 1 - _squares(y).sum()",
        {"utils.py": f"{UTILS}POWER = 2\ndef _squares(y): return shares(y) ** POWER"},
    ],
    "run among our globals": [NP, "%run -i all.py", {"all.py": f"{SHARES}\n{GINI}"}],
    "the answer by exec": [NP, "exec(open('all.py').read())", {"all.py": f"{SHARES}\n{GINI}"}],
    "exec": [NP, "with open('a.py') as file:\n    exec(file.read())", GINI, {"a.py": SHARES}],
    "a written file": [f"%%writefile made.py\n{UTILS}", "from made import *", GINI],
    "an appended file": [
        f"%%writefile more.py\n{UTILS}",
        f"%%writefile -a more.py\n{GINI}",
        "from more import gini",
    ],
}

MODULES = {
    "whole": ["import utils as u\nshares = u.shares", NP, GINI, {"utils.py": UTILS}],
    "reloaded": [
        "import importlib, utils\nutils = importlib.reload(utils)\nfrom utils import *",
        GINI,
        {"utils.py": f"__all__ = ['np', 'shares', 'other']\n{UTILS}other = 1"},
    ],
    "by a name": [
        "import importlib\nshares = getattr(importlib.import_module('ut' + 'ils'), 'sha' + 'res')",
        NP,
        GINI,
        {"utils.py": UTILS},
    ],
    "on the path": [
        "import sys\nsys.path.append('src')\nfrom utils import np, shares",
        GINI,
        {"src/utils.py": UTILS},
    ],
    "a package": [
        f"{NP}\nimport lib",
        GINI.replace("shares", "lib.counting.shares"),
        {"lib/__init__.py": "from . import counting", "lib/counting.py": UTILS},
    ],
    "imported for its effects": [
        "import boot",
        GINI,
        {"boot.py": f"{UTILS}import builtins\nbuiltins.np, builtins.shares = np, shares"},
    ],
    "named like Python's": ["from colorsys import np, shares", GINI, {"colorsys.py": UTILS}],
    "under another name": [
        "from utils import impurity as gini",
        {"utils.py": UTILS + GINI.replace("gini", "impurity")},
    ],
    "a helper of the answer's name": [
        "import utils",
        "def gini(y): return utils.gini(utils.shares(y))",
        {"utils.py": f"{UTILS}def gini(p): return 1 - p @ p"},
    ],
    "set from outside": [
        "import utils\nutils.ONE = 1\nutils.POWERS.append(2)\nutils.start(0)",
        "def gini(y): return utils.total(y)",
        {
            "utils.py": f"{UTILS}ONE = ZERO = None\nPOWERS = []\n"
            "def start(zero):\n    global ZERO\n    ZERO = zero\n"
            "def total(y): return ZERO + ONE - np.sum(shares(y) ** POWERS[0])"
        },
    ],
}

STATE = {
    "a guard": _one("if __name__ == '__main__':\n    print(shares([1]))\n    ONE = 1"),
    "a branch": [NP, SHARES, "if 1 > 2:\n    gini = 3\nelif np:\n    " + GINI.replace("\n", "")],
    "a set-up function": _one("def setup():\n    global ONE\n    ONE = 1", "(lambda: setup())()"),
    "filled through an alias": [
        NP,
        SHARES,
        "TABLE = {}\nsame = TABLE\nsame['one'] = 1",
        WITH_ONE.replace("ONE", "TABLE['one']"),
    ],
    "filled by a call": [
        NP,
        SHARES,
        "A = np.zeros((1, 1))\nB = []\nnp.fill_diagonal(A, 1)\ndef fill(x): x += [1]\n_ = fill(B)",
        WITH_ONE.replace("ONE", "A[0, 0] * B[0]"),
    ],
    "a registry": [
        NP,
        "ALL = {}\ndef register(f):\n    ALL[f.__name__] = f\n    return f",
        f"@register\n{SHARES}",
        GINI.replace("shares", "ALL['shares']"),
    ],
    "by globals": _one("for name in ['ONE']:\n    globals()[name] = 1"),
    "set in a way that only running shows": [
        NP,
        SHARES,
        "def cell():\n    one = 0\n    def put(x):\n        nonlocal one\n        one = x\n"
        "    return put, lambda: one",
        "put, get = cell()\nput(1)",
        WITH_ONE.replace("ONE", "get()"),
    ],
    "a function's attribute": [NP, SHARES, _doing("gini.n += 1"), "for f in [gini]: f.n = 0"],
    "made from a string": [NP, SHARES, f"exec({GINI.replace('gini', '%s')!r} % ('gi' + 'ni'))"],
    "chosen in a loop": [NP, SHARES, GINI.replace("gini", "a"), "for gini in [a]: gini([1])"],
    "the environment": _one("%env ONE=1\nimport os\nONE = int(os.environ['ONE'])"),
    "a later try below a missing package": [NP, SHARES, GINI, f"import no_such\n{WRONG}"],
    "a patched library": [NP, "np.float = float", SHARES, _doing("np.float(1)")],
    "an earlier definition": _one("def f(): return 1", "ONE = f()", "def f(): return 2"),
    "made anew": [
        NP,
        SHARES,
        WRONG,
        "make = lambda: lambda y: 1 - sum(shares(y) ** 2)\ngini = make()",
    ],
    "scratch that sets it again": _one("ONE = 1", "for ONE in range(3): pass"),
    "scratch that hides a builtin": [NP, SHARES, GINI, "len = 3"],
    "scratch that fails before it does": _one("ONE = 1", "1 / 0\nONE = 2"),
    "a later try that fails before it is made": [NP, SHARES, GINI, f"print(missing)\n{WRONG}"],
    "a later try beside a syntax error": [NP, SHARES, GINI, f"{WRONG}\nprint 'done'"],
    "a later try with a syntax error": [NP, SHARES, GINI, "def gini(y)\n    return 7"],
    "a later try": [NP, SHARES, GINI, f"print('again')\n{WRONG}"],
    "a leftover piece": [NP, SHARES, GINI, "  return 7"],
    "an open string": [NP, SHARES, 'note = """', GINI, '"""'],
}

DISPLAY = {
    "a bar": [
        f"{NP}\nfrom tqdm.auto import tqdm, trange",
        SHARES,
        _gini(
            "p, total = shares(y), 1",
            "for i, share in zip(trange(len(p)), bar := tqdm(p, desc='p')):",
            "    total -= share * p[i]",
            "    bar.set_description(f'{i} of {len(bar)}')",
            "return total",
        ),
    ],
    "a bar that counts": [
        NP,
        SHARES,
        _gini(
            "import tqdm",
            "p, total = shares(y), 1",
            "with tqdm.tqdm(total=len(p)) as bar:",
            "    while bar.n < bar.total:",
            "        total -= p[bar.n] ** 2",
            "        bar.update()",
            "return total",
        ),
    ],
    "plots": [
        f"{NP}\nimport matplotlib.pyplot as plt\nplt.rcParams['font.size'] = 8",
        SHARES,
        _gini(
            "fig, (a, b, *rest) = plt.subplots(1, 3)",
            "counts, edges, bars = a.hist(y)",
            "for bar in b.bar([0], [1]): b.text(bar.get_x() + 0.5, 1, f'{bar.get_height():.1f}')",
            "(line,) = plt.plot(y)",
            "for axis, p in zip(np.ravel(plt.subplots(2, 1)[1]), [0, shares(y)]): axis.plot(p)",
            "display(fig)",
            "plt.close('all')",
            "return 1 - p @ p",
        ),
    ],
    "all of pyplot": [f"{NP}\nfrom matplotlib.pyplot import *", SHARES, _doing("plot(y); close()")],
    "IPython": [NP, SHARES, _doing("from IPython.display import Math", "display(Math('x'))")],
}

HABITS = IMPORTS | MAGICS | MODULES | STATE | DISPLAY
