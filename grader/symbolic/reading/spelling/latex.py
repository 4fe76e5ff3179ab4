"""LaTeX's commands and environments."""

import re

from grader.symbolic.greek import GREEK
from grader.symbolic.reading.spelling.alphabet import BREAK, JOINT

_COMMAND_GROUPS = {
    "": "left right big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr middle limits "
    "displaystyle textstyle nonumber notag mathbf boldsymbol bm vec mathcal mathbb rm bf "
    "mathopen mathclose mleft mright bigm Bigm scriptstyle cancel bcancel underline "
    "nolimits bigg Biggm biggm it cal mathit mathrm mathsf mathbin mathrel mathop pmb substack",
    "  ": "quad qquad enspace thinspace medspace thickspace space qed square blacksquare "
    "checkmark hfill newline",
    "·": "cdot bullet cdotp centerdot",
    "*": "times ast star",
    "/": "div slash",
    "+": "dagger",
    "±": "pm",
    "[": "lbrack",
    "]": "rbrack",
    "(": "lbrace lparen",
    "⊙": "odot circ",
    "|": "mid vert lvert rvert",
    "||": "Vert lVert rVert",
    "<=": "le leq leqslant",
    ">=": "ge geq geqslant",
    "<": "lt",
    ">": "gt",
    "!=": "ne neq",
    "=": "equiv coloneqq eqqcolon triangleq",
    "≈": "approx simeq sim",
    "=>": "Rightarrow Longrightarrow Leftrightarrow Longleftrightarrow implies iff therefore "
    "Leftarrow impliedby",
    "->": "to rightarrow longrightarrow mapsto",
    "←": "leftarrow gets",
    "∈": "in",
    "⊥": "perp bot",
    "∝": "propto",
    "≻": "succ succeq prec preceq",
    "∑": "sum",
    "∏": "prod",
    "∂": "partial",
    "∫": "int",
    "∇": "nabla",
    "∞": "infty",
    "∩": "cap land wedge",
    "⌊": "lfloor",
    "⌈": "lceil",
    ")": "rfloor rceil rbrace rparen",
    "...": "dots ldots cdots dotsb dotsc",
    "⟨": "langle",
    "⟩": "rangle",
    "⌹": "frac dfrac tfrac cfrac nicefrac sfrac",
    "⍠": "binom dbinom tbinom",
    "√": "sqrt surd",
    "T": "top intercal transpose",
    "l": "ell",
    "'": "prime",
    BREAK: "forall exists because",
}
_COMMANDS = {name: new for new, names in _COMMAND_GROUPS.items() for name in names.split()}
_COMMANDS |= GREEK | {f"var{name}": letter for name, letter in GREEK.items()}

_BALANCED = r"(?:[^{}]|\{[^{}]*\})*"
_NESTED = rf"(?:[^{{}}]|\{{{_BALANCED}\}})*"
_FONTS = "math[a-z]+|boldsymbol|bm|vec|operatorname[*]?|text[a-z]*|mbox"
_LAYOUT = (
    r"(?:begin\{(?:array|alignat\*?)\}|begin|end|tag|label|[hv]space|[hv]?phantom|(?:text)?color)"
    r"\*?\{[^{}]*\}|\\\\\[\d[.\d]*[a-z]{2}\]"
)
_ACCENTS = {"hat": "hat", "widehat": "hat", "bar": "bar", "overline": "bar", "tilde": "tilde"}
_ACCENTS |= {"widetilde": "tilde"}


def from_latex(line: str) -> str:
    line = re.sub(r"\^\\(?:star|ast)\b|\^\{\\(?:star|ast)\}", "^*", _unboxed(line))
    line = re.sub(r"\^\s*(?:\{\s*((?:\\prime\s*)+)\}|(\\prime)\b)", lambda m: m[1] or m[2], line)
    line = re.sub(
        r"\\(partial|mathrm\{d\})\s*\{((?:\\?\w|[ (),]|\\[a-z]+\{\\?\w+\})+)\}", r"\\\1 \2", line
    )
    line = re.sub(rf"\\x(?:right|Right)arrow(?:\[([^\]]*)\])?\{{({_NESTED})\}}", _arrow, line)
    line = re.sub(r"\\(inf|sup)(?![a-z])", lambda m: {"inf": r"\min", "sup": r"\max"}[m[1]], line)
    line = re.sub(r"(?<=\d)\\,(?=\d{3}\b)", "", line)
    line = re.sub(r"(?<=_) +", "", line)
    line = re.sub(r"\\up(?!silon)(?=[a-z]{2})", r"\\", line)
    line = re.sub(r"\\begin\{([pbBv]?)(?:small)?matrix\}(.*?)\\end\{\w*matrix\}", _matrix, line)
    line = re.sub(r"\\begin\{d?cases\}(.*?)\\end\{d?cases\}", _cases, line)
    line = re.sub(
        rf"\\(?:under|over)brace(\{{{_NESTED}\}})(?:[_^](?:\{{{_NESTED}\}}|\w))?", r"\1", line
    )
    line = re.sub(r"\\underset(\{" + _BALANCED + r"\})\{(\\[a-z]{3,})\}", r"\2_\1", line)
    line = re.sub(
        rf"\\(?:overset|underset|stackrel)\{{{_NESTED}\}}\s*(?:\{{([^{{}}]*)\}})?", r"\1", line
    )
    line = re.sub(r"\{(\\(?:sin|cos|tan|ln|log|exp)h?)\}", r"\1", line)
    line = re.sub(rf"\\{_LAYOUT}|\\(?:left|right)\.", " ", line)
    line = line.replace("\\\\", " ; ").replace("\\|", "||").replace("\\{", "(").replace("\\}", ")")
    line = re.sub(r"\\[,;:> ()\[\]]", " ", line.replace("\\!", ""))
    line = re.sub(rf"\\(?:{_FONTS})\s*\{{([^{{}}]*)\}}", rf"{JOINT}\1{JOINT}", line)
    line = re.sub(rf"\{{({_BALANCED})\\over(?![a-z])({_BALANCED})\}}", r"⌹{\1}{\2}", line)
    line = re.sub(rf"\{{({_BALANCED})\\choose(?![a-z])({_BALANCED})\}}", r"⍠{\1}{\2}", line)
    line = re.sub(r"\\([A-Za-z]+)", _command, line.replace("\\%", "%"))
    accented = rf"\\({'|'.join(_ACCENTS)})\s*(?:\{{([^{{}}]*)\}}|{JOINT}?(\w))"
    return re.sub(accented, _accented, line)


def _accented(match: re.Match[str]) -> str:
    accent, inside = _ACCENTS[match[1]], (match[2] or match[3] or "").replace(JOINT, "").strip()
    if accent == "bar" and not re.fullmatch(r"\w(?:_\w)?", inside):
        return f"{JOINT}mean({inside})"
    return f"{JOINT}{inside[:1]}_{accent}{JOINT}{inside[1:]}"


def _arrow(match: re.Match[str]) -> str:
    """One that says where a variable goes is a limit, and any other an implication."""
    return (
        r" \to "
        if re.search(r"\\(?:to|rightarrow)", match[2] + (match[1] or ""))
        else r" \implies "
    )


def _unboxed(line: str) -> str:
    before, _, rest = line.partition("\\boxed{")
    depth = 0
    for at, character in enumerate(rest):
        depth += (character == "{") - (character == "}")
        if depth < 0:
            inside = rest[:at] if re.search(r"[=<>]|\\[lg]e", rest[:at]) else f"({rest[:at]})"
            return before + inside + _unboxed(rest[at + 1 :])
    return line


def _command(match: re.Match[str]) -> str:
    name = match[1]
    return match[0] if name in _ACCENTS else JOINT + _COMMANDS.get(name, name) + JOINT


def _matrix(match: re.Match[str]) -> str:
    rows = [row.replace("&", ",") for row in match[2].split("\\\\") if row.strip()]
    matrix = "[[" + "], [".join(rows) + "]]"
    return f"{JOINT}det({matrix})" if match[1] == "v" else matrix


def _cases(match: re.Match[str]) -> str:
    body = re.sub(r"\\[a-z]+\{ *(?:otherwise|else)\.? *\}", "otherwise", match[1])
    body = re.sub(r"\\[a-z]+\{ *(?:if|for|when) *\}", "", body)
    rows = [re.sub(",? *&", ",", row.strip(" ,.")) for row in body.split("\\\\") if row.strip()]
    return f"{JOINT}piecewise((" + "), (".join(rows) + "))"
