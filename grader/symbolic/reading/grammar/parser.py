"""The grammar of expressions, by recursive descent.

It is written by hand because the reading depends on spacing and on the declared symbols, and
because `|` both opens and closes.
"""

from collections.abc import Sequence
from fractions import Fraction

from grader.symbolic.limits import (
    MAX_DIGITS,
    MAX_NESTING,
    MAX_POWER_OF_TEN,
    PastLimit,
    UnknownName,
    Unreadable,
)
from grader.symbolic.reading.grammar import brackets, calculus, functions, integrals, names, series
from grader.symbolic.reading.grammar.base import Grammar
from grader.symbolic.reading.grammar.calls import build
from grader.symbolic.reading.grammar.cursor import Choices
from grader.symbolic.reading.tokens import OPENERS, tokenize
from grader.symbolic.reading.vocabulary import Vocabulary
from grader.symbolic.tree import (
    INFINITY,
    NAMES,
    ONE,
    E,
    Node,
    call,
    combine,
    number,
)


def parse(text: str, vocabulary: Vocabulary, bound: Sequence[str] = ()) -> Node:
    """One expression, in its usual reading."""
    return Parser(tokenize(text, vocabulary), vocabulary, Choices(), bound).whole()


class Parser(Grammar):
    def expression(self) -> Node:
        terms = [self.term()]
        while sign := self.accept("+", "-"):
            if self.accept("..."):
                terms = series.continued(self, terms)
            else:
                terms.append(self.term() if sign == "+" else Node("neg", self.term()))
        node = combine("add", terms)
        if self.sees("|") and self.peek(1).kind == "subscript" and not self.in_bars:
            self.take()
            terms = [integrals.evaluated(self, node)]
            return Node("add", *terms, self.expression()) if self.sees("+", "-") else terms[0]
        return node

    def term(self) -> Node:
        node = self.product()
        while sign := self.accept("*", "·", "@", "⊙", "/") or self._stop_as_dot():
            if sign == "/":
                node = self._quotient(node)
            else:
                op = {"·": "dot", "⊙": "hadamard"}.get(sign, "mul")
                right = self.product()
                if sign == "*" and self._may_be_entrywise(node, right):
                    op = "hadamard"
                chained = node.args if op == node.op == "mul" else (node,)
                node = Node(op, *chained, right)
        return node

    def _may_be_entrywise(self, *factors: Node) -> bool:
        """Beside numpy's `@` or `dot`, a `*` between two whole arrays can be numpy's too."""
        names = (factor.op in NAMES or factor.op == "add" for factor in factors)
        return (
            any(token.text in ("@", "dot") for token in self.tokens)
            and all(names)
            and all(map(self.vocabulary.holds_arrays, factors))
            and self.choices.other_reading()
        )

    def _stop_as_dot(self) -> str:
        """`w.x` and `(a).(b)`"""
        joins = self.peek(1).kind == "name" or self.sees("(", ahead=1)
        return "·" if joins and not self.peek(1).spaced and self.accept(".") else ""

    def product(self) -> Node:
        negative = self.signs()
        node = combine("mul", self._factors(self.power()))
        return Node("neg", node) if negative else node

    def _factors(self, first: Node) -> list[Node]:
        factors = [first]
        while self.starts_factor():
            if self.peek().kind == self.peek(-1).kind == "number" and factors[-1].op == "number":
                raise Unreadable("two numbers stand side by side")
            factors.append(self.power())
        return factors

    def _quotient(self, top: Node) -> Node:
        tight = not self.peek().spaced
        negative = self.signs()
        bottom = self.power()
        bottom = Node("neg", bottom) if negative else bottom
        if not self.starts_factor():
            return Node("div", top, bottom)
        # `1/2 x`, `1/2(x + 1)` and `1/m sum` are clear. `1/2x` and `a / b c` are not.
        following = self.peek()
        numeric = bottom.op == "number" and top.ops <= {"number", "neg"}
        clear = (
            (following.spaced and (tight or numeric))
            or self.sees("∑", "∏")
            or (numeric and following.kind != "name" and following.text not in ("√", "sqrt"))
        )
        if not clear and self.choices.other_reading():
            return Node("div", top, combine("mul", self._factors(bottom)))
        return combine("mul", self._factors(Node("div", top, bottom)))

    def power(self) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING + 1:  # The outermost factor is within nothing.
            raise PastLimit(f"it is nested more than {MAX_NESTING} deep")
        node = self.postfix(self.primary())
        self.depth -= 1
        return node

    def postfix(self, node: Node) -> Node:
        while True:
            if self.accept("'"):
                node = calculus.primed(self, node)
            elif self.sees("^") and self.transposes(self.vocabulary.holds_arrays(node)):
                node = Node("transpose", node)
            elif self.sees("^") and self.vocabulary.holds_arrays(node) and self._raises_to_plus():
                node = build("pinv", [node])
            elif caret := self.accept("^", "**"):
                node = Node("pow", node, self._exponent(node, caret))
                if self.peek().kind == "subscript":  # x^2_i
                    node = Node("pow", names.indexed(self, node.args[0]), node.args[1])
            elif self._calls_method(node):
                self.take()
                node = functions.method(self, node)
            elif node.op == "number" and self.sees("%") and not self.peek().spaced:
                self.take()
                if self.starts_factor():
                    raise Unreadable("`%` can be per cent or a remainder")
                node = Node("div", node, number(100))
            elif self.accept("!"):
                node = call("factorial", node)
            elif self.peek()[:2] == ("subscript", "+"):
                self.take()
                node = call("relu", node)
            elif self.peek().kind == "subscript" and self._is_between_bounds(node):
                node = integrals.evaluated(self, node)
            elif self.peek().kind == "subscript":
                node = names.indexed(self, node)
            elif names.sees_indices(self) and self.vocabulary.holds_arrays(node):
                node = Node("index", node, *self.arguments())
            else:
                return node

    def _is_between_bounds(self, node: Node) -> bool:
        """`[F]_a^b`"""
        is_closed = self.sees("]", ahead=-1) and self.sees("^", ahead=1)
        return is_closed and not self.vocabulary.holds_arrays(node)

    def _calls_method(self, owner: Node) -> bool:
        if not (self.sees(".") and self.sees("(", ahead=2)):
            return False
        is_function = self.peek(1).kind == "function" or self.sees("∑", ahead=1)
        return self.peek(1).text == "dot" or (is_function and self.vocabulary.holds_arrays(owner))

    def _raises_to_plus(self) -> bool:
        texts = [self.peek(ahead).text for ahead in range(4)]
        is_bare = texts[:2] == ["^", "+"] and self.peek(2).kind != "number"
        length = 2 if is_bare else 4 if texts == ["^", "{", "+", "}"] else 0
        self.at += length
        return length > 0

    def _exponent(self, base: Node, caret: str) -> Node:
        negative = self.signs()
        bare = not self.sees(*OPENERS)
        is_tower = self.sees("^", "**", ahead=self.past_group()) and (
            self.peek(self.past_group() + 1).text != "T"
        )
        simple = self.peek().kind == "number" or not bare
        node = self.primary() if simple and not is_tower else self.power()
        runs_on = self.peek().kind == "name" and not self.peek().spaced
        if base == E and bare and runs_on and self.peek().text != "e" and caret == "^":
            factors = [node]  # e^2x
            if self.choices.other_reading():
                while self.peek().kind == "name" and not self.peek().spaced:
                    factors.append(self.power())
            node = combine("mul", factors)
        return Node("neg", node) if negative else node

    def primary(self) -> Node:
        if node := calculus.operator(self):
            return node
        token = self.peek()
        if token.kind == "number":
            return _number(self.take().text)
        if token.kind == "name":
            return names.named(self)
        if token.kind == "function":
            return functions.application(self, self.take().text)
        if token.kind == "word":
            raise UnknownName(token.text)
        if self.sees(*OPENERS):
            return brackets.group(self)
        if self.accept("|"):
            return brackets.bars(self)
        if command := self.accept("⌹", "⍠"):
            args = [self._latex_argument(), self._latex_argument()]
            return build("rational" if command == "⌹" else "binomial", args)
        if root := self.accept("√", "∛"):
            return functions.root(self, root)
        if self.accept("∞"):
            return INFINITY
        raise self.unexpected()

    def _latex_argument(self) -> Node:
        token = self.peek()
        if token.kind == "number" and len(token.text) > 1 and token.text.isdigit():  # \frac12
            self.tokens[self.at] = token._replace(text=token.text[1:])
            return _number(token.text[0])
        if token.kind == "name" and self.peek(1).kind == "number":  # \frac x2
            self.set_apart(1)
        if token.kind in ("name", "number") or self.sees(*OPENERS):
            self.depth += 1
            node = self.primary()
            self.depth -= 1
            return node
        raise self.unexpected()


def _number(text: str) -> Node:
    digits, _, exponent = text.lower().partition("e")
    if len(text) > MAX_DIGITS or abs(int(exponent or 0)) > MAX_POWER_OF_TEN:
        raise PastLimit(
            f"a number may have {MAX_DIGITS} digits and an exponent up to {MAX_POWER_OF_TEN}"
        )
    return ONE if text == "1" else number(Fraction(digits) * Fraction(10) ** int(exponent or 0))
