"""What to write for a name that numpy 2 has removed, or that was never imported."""

import ast
import re

import numpy as np

from grader.execution.diagnosis.pairing import Explanation
from grader.execution.repairs.edits import called
from grader.sandbox.protocol import Raised
from grader.submissions.sources import Source

_REMOVED = {
    "alltrue": "np.all",
    "asfarray": "np.asarray(a, dtype=float)",
    "asscalar": "a.item()",
    "complex": "complex",
    "complex_": "np.complex128",
    "cumproduct": "np.cumprod",
    "float": "float",
    "float_": "np.float64",
    "in1d": "np.isin",
    "Inf": "np.inf",
    "Infinity": "np.inf",
    "infty": "np.inf",
    "int": "int",
    "mat": "np.asmatrix, or better np.asarray with @ for products",
    "math": "Python's own module, after import math",
    "msort": "np.sort(a, axis=0)",
    "NaN": "np.nan",
    "NAN": "np.nan",
    "NINF": "-np.inf",
    "object": "object",
    "PINF": "np.inf",
    "product": "np.prod",
    "round_": "np.round",
    "row_stack": "np.vstack",
    "sometrue": "np.any",
    "str": "str",
    "string_": "np.bytes_",
    "trapz": "np.trapezoid",
    "unicode_": "np.str_",
}
_REMOVED_METHODS = {"ptp": "np.ptp(a)", "itemset": "a[index] = value", "tostring": "a.tobytes()"}
_IMPORTS = {
    "np": "import numpy as np",
    **{name: f"import {name}" for name in ("numpy", "math", "random", "itertools", "operator")},
    **{name: f"import {name}" for name in ("collections", "functools", "copy", "heapq", "re")},
    **{name: f"from collections import {name}" for name in ("Counter", "defaultdict", "deque")},
    **{x: f"from itertools import {x}" for x in ("combinations", "permutations", "product")},
    "reduce": "from functools import reduce",
    "deepcopy": "from copy import deepcopy",
}
_PYTHON_2 = {"xrange": "range", "iteritems": "items", "has_key": "in", "unicode": "str"}
_MISSING = re.compile(r"(?:name|no attribute) '([^']+)'|`(?:np\.)?(\w+)` was removed")


def missing_name(raised: Raised, nodes: list[ast.AST], source: Source) -> Explanation | None:
    """Explain a NameError or AttributeError. `nodes` are those of the line that raised."""
    if raised.kind not in ("NameError", "AttributeError"):
        return None
    name = found[1] or found[2] if (found := _MISSING.search(raised.text)) else None
    # The error's words could spell out a hidden case, so the name must stand in the line too.
    if not name or not any(name in (getattr(x, "id", 0), getattr(x, "attr", 0)) for x in nodes):
        return None
    if name in _PYTHON_2:
        return "python_2", f"`{name}` is from Python 2. Use `{_PYTHON_2[name]}`."
    if raised.kind == "NameError":
        return _undefined(name, name in map(called, nodes), source)
    if re.match(r"module 'numpy' |`np\.", raised.text):
        return _removed(name) if name in _REMOVED else _not_in_numpy(name)
    if name in _REMOVED_METHODS and "ndarray" in raised.text:
        return "removed_from_numpy", f"Arrays have lost `{name}`. Use {_REMOVED_METHODS[name]}."
    if name in ("I", "A") and "ndarray" in raised.text:
        says = f"Only an `np.matrix` has `.{name}`, and this is an array."
        return "array_for_matrix", says + (" Use `np.linalg.inv`." if name == "I" else "")
    if raised.text.startswith("'list' object") and hasattr(np.ndarray, name):
        return "list_for_array", f"A list has no `{name}`. Convert it with `np.array`."
    if raised.text.startswith("'numpy.ndarray' object") and hasattr(list, name):
        return "array_for_list", f"`{name}` is a method of lists, and this is an array."
    if raised.text.startswith("'numpy.ndarray' object") and callable(vars(np).get(name)):
        return "function_for_method", f"Arrays have no method `{name}`. Call `np.{name}(a)`."
    return None


def _removed(name: str) -> Explanation:
    return "removed_from_numpy", f"numpy no longer has `{name}`. Use {_REMOVED[name]}."


def _not_in_numpy(name: str) -> Explanation:
    if hasattr(np.linalg, name):
        return "not_in_numpy", f"`{name}` is in numpy's linear algebra: write `np.linalg.{name}`."
    advice = " The natural logarithm is `np.log`." if name == "ln" else ""
    return "not_in_numpy", f"numpy has no `{name}`.{advice}"


def _undefined(name: str, is_called: bool, source: Source) -> Explanation | None:
    text = source.text
    if name in _REMOVED and re.search(rf"from numpy import .*(\*|\b{name}\b)", text):
        needs_np = "np." in _REMOVED[name] and "import numpy as np" not in text
        kind, says = _removed(name)
        return kind, says + (" For `np`, write `import numpy as np`." if needs_np else "")
    if name in source.writers:
        return None  # The code that was to define it has failed, and feedback quotes that.
    if name in _IMPORTS:
        return "missing_import", f"`{name}` is not imported. Write `{_IMPORTS[name]}` at the top."
    says = f"`{name}` is not defined where this line uses it."
    if is_called and name in vars(np):
        return "missing_import", f"{says} numpy's function is `np.{name}`."
    return (
        "undefined_name",
        f"{says} Look at its spelling, and at where it is assigned or imported.",
    )
