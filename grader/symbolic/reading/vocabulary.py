"""The names that a line may use: the exercise's own, and the functions that every exercise has."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from grader.symbolic.greek import GREEK, SHORT_GREEK
from grader.symbolic.spec import Domain
from grader.symbolic.tree import Node

_CIRCULAR = ["sin", "cos", "tan", "cot", "sec", "csc"]
_TRIGONOMETRIC = _CIRCULAR + [name + "h" for name in _CIRCULAR]
INVERSES = {name: "a" + name for name in _TRIGONOMETRIC}
_PLAIN = (
    "exp log sqrt cbrt abs max min sign floor ceiling sigmoid logit softplus relu log1p expm1 "
    "log2 log10 trace det inv norm diag heaviside exp2 factorial hypot erf erfc piecewise ifelse "
    "argmin argmax"
)
FUNCTIONS = {name: name for name in [*_PLAIN.split(), *INVERSES, *INVERSES.values()]}
FUNCTIONS |= {prefix + name: "a" + name for name in INVERSES for prefix in ("arc", "ar")}
FUNCTIONS |= {"ln": "log", "lg": "log10", "sgn": "sign", "ceil": "ceiling", "expit": "sigmoid"}
FUNCTIONS |= {"fabs": "abs", "tr": "trace", "cosec": "csc"}
_CALLED = {
    "abs": "absolute",
    "add": "",
    "atan2": "arctan2",
    "binomial": "binom choose comb nchoosek ncr",
    "clip": "clamp",
    "kronecker": "kroneckerdelta",
    "diff": "derivative",
    "dot": "inner matmul",
    "eye": "identity",
    "inv": "inverse reciprocal",
    "log": "loge",
    "loggamma": "gammaln lgamma",
    "logsigmoid": "log_expit log_sigmoid",
    "logsumexp": "logaddexp lse",
    "matrix": "array asarray double float float64 integer",  # Wrappers that change nothing.
    "max": "fmax maximum",
    "mean": "",
    "min": "fmin minimum",
    "mul": "multiply",
    "negative": "neg",
    "nthroot": "root",
    "outer": "",
    "pinv": "",
    "pow": "float_power power",
    "rational": "div divide fraction true_divide",
    "real_root": "",
    "rsqrt": "",
    "sigmoid": "logistic sig sigm",
    "solve": "",
    "square": "",
    "subtract": "",
    "transpose": "",
    "xlogy": "",
}
CALLED = {word: name for name, others in _CALLED.items() for word in (name, *others.split())}
"""Functions only where a bracket touches them, since most are also words of a sentence."""
OPERATORS = {"sum": "∑", "prod": "∏", "product": "∏", "lim": "lim", "limit": "lim", "oo": "∞"}
OPERATORS |= {"inf": "∞", "infinity": "∞", "partial": "∂", "nabla": "∇", "grad": "∇"}
OPERATORS |= {"int": "∫", "integral": "∫", "integrate": "∫"}

ACCENTS = ("hat", "bar", "tilde", "star")

_BUILT_IN = {name: name for name in ("e", "E", "I", "T", "P", "d", "O", "Var", "Cov")}
_BUILT_IN |= {"var": "Var", "cov": "Cov", "Pr": "P", "ReLU": "relu"}
_BUILT_IN |= GREEK | SHORT_GREEK | {letter: letter for letter in GREEK.values()}
_BUILT_IN |= {"Pi": "π", "PI": "π"}
for _spelling, _meaning in (FUNCTIONS | OPERATORS).items():
    _BUILT_IN |= {_spelling: _meaning, _spelling.capitalize(): _meaning}
    if len(_spelling) > 2 or _spelling == "ln":
        _BUILT_IN[_spelling.upper()] = _meaning
_BUILT_IN |= {"Arc" + name.capitalize(): inverse for name, inverse in INVERSES.items()}


@dataclass(frozen=True)
class Entry:
    """What a name stands for."""

    node: Node
    role: str = "scalar"
    """One of scalar, array, index, outcome, random and function."""
    parameters: tuple[str, ...] = ()
    domain: Domain | None = None
    """The domain, if it is a declared symbol."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    entries: Mapping[str, Entry] = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)
    """Other ways to write a name, such as `P(y=1|x)` for `p`."""
    variable: Node | None = None
    """What a prime or a bare gradient differentiates by."""
    function: Node | None = None
    """What the question differentiates."""
    limit: Node | None = None
    """The question's limit, which says what a bare `lim` tends to."""
    density: Entry | None = None
    """The density that the question integrates over, which `E[...]` is under if none is named."""
    base: Node | None = None
    """The base of the question's logarithms, which a plain `log` may mean too."""
    placeholders: frozenset[str] = frozenset()
    """Symbols that only name a function's variable, so that a student may give them a value."""
    unknowns: tuple[str, ...] = ()
    guesses: Mapping[str, Entry] = field(default_factory=dict)
    """What a sentence suggests that a name stands for, as in `write u for 1 + z`."""
    guesses_marks: bool = False
    """Whether `ŷ` or `x_new` may be tried as the symbol itself."""

    def adding(self, name: str, entry: Entry) -> "Vocabulary":
        aliases = self.aliases if name.isidentifier() else {**self.aliases, name: name}
        return replace(self, entries={**self.entries, name: entry}, aliases=aliases)

    def having(self, role: str) -> frozenset[str]:
        return frozenset(name for name, entry in self.entries.items() if entry.role == role)

    def holds_arrays(self, node: Node) -> bool:
        return bool(node.free & self.having("array") or node.ops & {"matrix", "family"})

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each way to write a name. The exercise's names win over the built-in ones."""
        known = dict(_BUILT_IN)
        for name in self.entries:  # `xbar` is also `x_bar`, unless that could be an entry of `x`.
            if (
                len(name) > 1
                and name.isalpha()
                and name not in known
                and name[0] not in self.entries
            ):
                known |= dict.fromkeys(_variants(f"{name[0]}_{name[1:]}"), name)
        for alias, name in self.aliases.items():
            known |= dict.fromkeys(_variants(alias) if alias.isidentifier() else (), name)
        names = [name for name in self.entries if name not in self.aliases or name.isidentifier()]
        for name in names:
            known |= dict.fromkeys(_variants(name), name)
        spoken = (name for name, entry in self.guesses.items() if entry.node.op == "local")
        known |= {name: name for name in spoken if name.isalpha() and name not in known}
        known |= {f"{name}'": f"{name}'" for name in self.having("outcome") | self.having("index")}
        return known | {name: name for name in names}

    @cached_property
    def lengths(self) -> list[int]:
        """Those that its spellings have, the longest first."""
        return sorted(set(map(len, self.spellings)), reverse=True)


def _variants(name: str) -> list[str]:
    """`eps_1` is also `ε1`, `epsilon_{1}` and so on."""
    parts = re.fullmatch(r"([^\W\d_]+)_?(\w*)", name)
    if parts is None:
        return [name]
    stem, suffix = parts.groups()
    greek = GREEK | SHORT_GREEK
    letter = greek.get(stem, stem)
    stems = [stem, letter, *(word for word in greek if greek[word] == letter)]
    # Word processors raise a first letter, and these have no capital of their own.
    stems += [
        word.capitalize() for word in stems if word in GREEK and word.capitalize() not in GREEK
    ]
    endings = [f"_{suffix}", f"_{{{suffix}}}", f"_({suffix})", suffix] if suffix else [""]
    if suffix.isdigit() and len(suffix) == 2:
        endings.append(f"_{{{suffix[0]},{suffix[1]}}}")
    if len(suffix) == 1 and suffix.isalpha():  # S_B
        endings += [f"_{suffix.swapcase()}", f"_{{{suffix.swapcase()}}}"]
    if suffix in ("old", "new"):
        endings += [f"^{suffix}", f"^{{{suffix}}}"]
    return [stem + ending for stem in stems for ending in endings]
