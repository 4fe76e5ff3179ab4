"""Reads a lone answer: one expression, perhaps with a label before it and a remark after."""

from grader.symbolic.limits import MAX_LINE, Unreadable
from grader.symbolic.reading.formulas import Formula
from grader.symbolic.reading.sides import read_side
from grader.symbolic.reading.spelling import without_markup
from grader.symbolic.reading.tokens import Token, depths, is_sign, tokenize
from grader.symbolic.reading.vocabulary import Vocabulary
from grader.symbolic.tree import Node

_LEADS = ("is", "equals", "get", "gives", "return", "so", "thus", "hence", "therefore")
"""Other words before an answer may change its value, as `twice` does, so they are refused."""


def read_answer(text: str, vocabulary: Vocabulary) -> list[Node]:
    """Every reasonable reading, the usual one first. After a label, `a = b` offers both."""
    if len(text) > MAX_LINE:
        raise Unreadable(f"it has more than {MAX_LINE:,} characters")
    tokens = tokenize(without_markup(text).partition("#")[0].replace(" <- ", " ← "), vocabulary)
    while tokens and is_sign(tokens[-1], ".", ";", ","):
        tokens.pop()
    formula = Formula.of(_without_remark(_without_label(_without_lead_in(tokens))))
    if others := [sign.text for sign in formula.relations if sign.text != "="]:
        raise Unreadable(f"it holds `{others[0]}`, and one exact expression was asked for")
    return [node for side in formula.sides for node in read_side(side, vocabulary)]


def _without_lead_in(tokens: list[Token]) -> list[Token]:
    """`Answer:`, `The derivative is` or an arrow."""
    for at, token in enumerate(tokens):
        is_end = (token.kind == "word" and token.text.lower() in _LEADS) or is_sign(
            token, ":", "=>"
        )
        if is_end and (at == 0 or tokens[0].kind == "word"):
            return _without_lead_in(tokens[at + 1 :])
        if token.kind not in ("word", "name", "function"):
            break
    return tokens


def _without_remark(tokens: list[Token]) -> list[Token]:
    """Words in a last pair of brackets, such as `(by the chain rule)`."""
    opened = [at for at, depth in enumerate(depths(tokens)) if depth == 0][-2:-1]
    if not (opened and is_sign(tokens[opened[0]], "(", "[") and tokens[opened[0]].spaced):
        return tokens
    inside = tokens[opened[0] + 1 : -1]
    is_remark = sum(token.kind == "word" for token in inside) > 1 and not any(
        is_sign(token, "+", "-", "*", "/", "^") for token in inside
    )
    return tokens[: opened[0]] if is_remark else tokens


def _without_label(tokens: list[Token]) -> list[Token]:
    """`alpha =`, `f'(x) =`, `F1-score =` or `w ←`, but not the left side of an equation."""
    outer = [at for at, depth in enumerate(depths(tokens)) if depth <= 0]
    end = next((at for at in outer if is_sign(tokens[at], "=", "←")), None)
    if end is None:
        return tokens
    has_arithmetic = any(
        is_sign(tokens[at], "+", "-", "*", "**", "<", ">") and tokens[at + 1].kind != "word"
        for at in outer
        if at < end
    )
    if has_arithmetic or (end and tokens[0].kind == "number"):
        raise Unreadable("it is an equation, and an expression was asked for")
    return tokens[end + 1 :]
