"""Raised and lowered characters, fractions and accents, and equations copied out of Word."""

import re
import unicodedata

from grader.symbolic.reading.spelling.alphabet import JOINT

_MARKS = {"\u0302": "_hat", "\u0304": "_bar", "\u0305": "_bar", "\u0303": "_tilde", "\u20d7": ""}
_ALIKE = {"∈": "ε", "∝": "α"}
_SCRIPTS = {"<super>": "^{", "<sub>": "_{"}
# These have no decomposition, or one that would lose their meaning.
_PLAIN = {"≠": ("", "≠"), "´": ("", "'"), "ᐟ": ("<super>", "/"), "˙": ("<super>", ".")}


def from_unicode(line: str) -> str:
    parts: list[str] = []
    script = ""
    line = _from_word(unicodedata.normalize("NFC", line))
    for at, character in enumerate(line):
        kind, plain = _PLAIN.get(character) or (
            unicodedata.decomposition(character).partition(" ")[0],
            unicodedata.normalize("NFKD", character),
        )
        if not kind.startswith("<") and not _is_symbol(line, at, plain):
            plain = _PLAIN.get(character, ("", character))[1]
        if kind == "<circle>":  # An equation's number.
            plain = f"  ({plain})"
        opening = _SCRIPTS.get(kind, "")
        if opening != script:
            parts.append(("}" if script else "") + opening)
            script = opening
        if kind == "<fraction>":
            plain = "⌹{" + plain.replace("⁄", "}{") + "}"
        parts.append(JOINT if unicodedata.category(character) == "Cf" else plain)
    line = "".join(parts) + ("}" if script else "")
    line = re.sub(r"\^(\{\d+\})[⁄/]_(\{\d+\})", r"⌹\1\2", line)  # ¹⁄₂
    line = re.sub(r"(?<=[-−+*/(^{])[∈∝]|[∈∝](?=[-−+*/)^}])", lambda m: _ALIKE[m[0]], line)
    line = line.replace("^{−}", "^-")  # e⁻λ, since most Greek letters cannot be raised
    line = re.sub(r"(?<=\d)\}[.·⋅]\^\{(?=\d)", ".", line)  # x⁰·⁵
    return re.sub("[\u0300-\u036f\ufe0f]", "", line.translate(str.maketrans(_MARKS)))


def _is_symbol(line: str, at: int, parts: str) -> bool:
    """Whether an accented letter is a symbol, as in `Xŵ`, and no letter of a word, as in `coût`."""
    in_word = re.search(
        "[A-Za-z][a-z]|[a-z].[a-z]", line[max(at - 2, 0) : at] + "?" + line[at + 1 : at + 3]
    )
    return len(parts) == 1 or (parts[-1] in _MARKS and not in_word)


def _from_word(line: str) -> str:
    """Word's linear format, UnicodeMath."""
    line = re.sub(r"\s(?=[\u0300-\u036f\u20d7])", "", line).replace("┬", "_").replace("┴", "^")
    line = re.sub(r"\^(?=['′])", "", line.replace("|(|", "||").replace("|)|", "||"))
    line = re.sub(r"√\((\w+)&", r"√[\1](", line)
    line = re.sub(r"\(([^()¦]*|\([^()]*\))¦", rf"{JOINT}binomial(\1,", line)
    line = re.sub(r"(\[)?[■█]\(((?:[^()]|\([^()]*\))*)\)(?(1) ?\])", _matrix, line)
    count = 1
    while count:  # These brackets are invisible: a script after them is on their last part.
        line, count = re.subn(
            r"〖([^〖〗]*)〗(?=([_^])?)", lambda m: m[1] if m[2] else f"({m[1]})", line
        )
    return line


def _matrix(match: re.Match[str]) -> str:
    return "[[" + match[2].replace("&", ",").replace("@", "], [") + "]]"
