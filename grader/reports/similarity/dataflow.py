"""What code computes, as a graph of values with no variables in it.

Names, temporaries, the order of statements and helpers leave no trace in the graph, and a loop
that fills a list gives the same one as a comprehension. The code is read, never run.
"""

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

COMMUTATIVE = frozenset(["Add", "Mult", "Eq", "NotEq", "BitAnd", "BitOr", "max", "min"])
_SPELLINGS = {
    "Add": "add",
    "Sub": "subtract",
    "Mult": "multiply",
    "Div": "divide",
    "Mod": "mod",
    "Pow": "power pow",
    "MatMult": "dot matmul",
    "BitAnd": "And logical_and",
    "BitOr": "Or logical_or",
    "Not": "Invert logical_not",
    "List": "Tuple",
    "None": "newaxis",
    "T": "transpose",
    "abs": "absolute",
    "eye": "identity",
    "len": "size",
    "max": "amax maximum",
    "mean": "average",
    "min": "amin minimum",
    "range": "arange",
    "where": "nonzero",
}
_SYNONYMS = {other: usual for usual, others in _SPELLINGS.items() for other in others.split()}
_CASTS = frozenset(
    ["float", "int", "list", "tuple", "array", "asarray", "astype", "copy", "tolist"]
)
_MIRRORED = {"Gt": "Lt", "GtE": "LtE"}
_JUMPS = (ast.Return, ast.Continue, ast.Break, ast.Raise)
_MOST_INLINED = 40
_MOST_TERMS = 8


@dataclass(eq=False, slots=True)
class Value:
    operation: str
    inputs: tuple["Value", ...]
    line: int


Scope = dict[str, Value]


def values_of(statements: Sequence[ast.stmt], first: int) -> list[Value]:
    """The values on which a result depends. After the `first` statements come their helpers."""
    reader = _Reader()
    reader.read(statements, first)
    found: dict[Value, None] = {}
    pending = reader.results
    while pending:
        if (value := pending.pop()) not in found:
            found[value] = None
            pending += value.inputs
    return list(found)


class _Reader:
    def __init__(self) -> None:
        self.results: list[Value] = []
        self._functions: dict[str, ast.FunctionDef] = {}
        self._entered: list[ast.FunctionDef] = []
        self._read: set[ast.FunctionDef] = set()
        self._inlined = self._line = self._loops = 0

    def read(self, statements: Sequence[ast.stmt], first: int) -> None:
        scope: Scope = {}
        self._block(statements[first:], scope)
        given = dict(scope)
        self._block(statements[:first], scope)
        self.results += [value for name, value in scope.items() if given.get(name) is not value]
        while unread := [item for item in self._functions.values() if item not in self._read]:
            self._result(unread[-1], scope)  # the answer, before the helpers that it calls

    def _result(self, function: ast.FunctionDef, scope: Scope) -> None:
        self._line = function.lineno
        arguments = [self._value(f"argument {k}") for k in range(len(function.args.args))]
        self.results.append(self._inline(function, arguments, {}, scope))

    def _inline(
        self, function: ast.FunctionDef, given: Sequence[Value], named: Scope, scope: Scope
    ) -> Value:
        self._entered.append(function)
        self._read.add(function)
        self._inlined += 1
        line, names = self._line, [item.arg for item in function.args.args]
        defaults = (self._expression(item, scope) for item in function.args.defaults[::-1])
        inner = scope | dict(zip(names[::-1], defaults, strict=False))
        inner |= dict(zip(names, given, strict=False)) | named
        value = self._block(function.body, inner)
        self._entered.pop()
        self._line = line
        if value is None:  # it works by changing its arguments
            self.results += [inner[name] for name in names if name in inner]
        return value or self._value("None")

    # Statements

    def _block(self, statements: Sequence[ast.stmt], scope: Scope) -> Value | None:
        """What the statements return, if they do."""
        returned = None
        for position, node in enumerate(statements):
            self._line = node.lineno
            if isinstance(node, ast.If) and isinstance(node.body[-1], _JUMPS):
                rest = [*node.orelse, *statements[position + 1 :]]
                self.results += filter(None, [returned])
                return self._branch(node.test, node.body, rest, scope) or returned
            if value := self._statement(node, scope):
                self.results += filter(None, [returned])
                returned = value
        return returned

    def _statement(self, node: ast.stmt, scope: Scope) -> Value | None:
        match node:
            case ast.Assign(targets, value):
                made = self._expression(value, scope)
                for target in targets:
                    self._assign(target, made, scope)
            case ast.AnnAssign(target, value=ast.expr() as value):
                self._assign(target, self._expression(value, scope), scope)
            case ast.AugAssign(target, operator, value):
                both = self._expression(target, scope), self._expression(value, scope)
                self._assign(target, self._value(type(operator).__name__, *both), scope)
            case ast.Return(ast.expr() as value) | ast.Expr(ast.Yield(ast.expr() as value)):
                return self._expression(value, scope)
            case ast.Expr(ast.Call() as call):
                self._effect(call, scope)
            case ast.If(test, body, orelse):
                return self._branch(test, body, orelse, scope)
            case ast.For() | ast.While():
                return self._loop(node, scope)
            case ast.FunctionDef(name):
                self._functions[name] = node
            case ast.ClassDef(body=body):
                self._functions |= {
                    f"{node.name}.{x.name}": x for x in body if isinstance(x, ast.FunctionDef)
                }
            case ast.With() | ast.Try():
                return self._block([*node.body, *getattr(node, "orelse", [])], scope)
            case ast.Match(subject, cases):
                self.results.append(self._expression(subject, scope))
                return self._block([item for case in cases for item in case.body], scope)
        return None

    def _assign(self, target: ast.expr, value: Value, scope: Scope) -> None:
        match target:
            case ast.Name(name):
                old = scope.get(name)
                is_total = self._loops and value.operation == "Add" and old in value.inputs
                if is_total and old and old.operation == "0":
                    terms = (item for item in value.inputs if item is not old)
                    value = self._value("sum", self._value("collect", self._value("Add", *terms)))
                scope[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                for position, part in enumerate(parts):
                    self._assign(
                        part, self._value("item", value, self._value(str(position))), scope
                    )
            case ast.Subscript(whole, index):
                old, where = self._expression(whole, scope), self._indices(index, scope)
                self._assign(whole, self._value("store", old, value, *where), scope)
            case ast.Attribute(attr=name):
                self.results.append(self._value(f"set {name}", value))

    def _effect(self, call: ast.Call, scope: Scope) -> None:
        """A call whose value is dropped changes its object, or its first argument."""
        match call:
            case ast.Call(ast.Name("print")):
                pass
            case ast.Call(ast.Attribute(whole, "append"), [item]):
                old, new = self._expression(whole, scope), self._expression(item, scope)
                kept = [old] if old.inputs else []
                self._assign(whole, self._value("collect", new, *kept), scope)
            case ast.Call(ast.Attribute(whole, "extend"), [item]):
                old, new = self._expression(whole, scope), self._expression(item, scope)
                self._assign(whole, self._value("Add", old, new), scope)
            case _:
                self.results.append(value := self._expression(call, scope))
                for changed in call.args[:1] or [getattr(call.func, "value", call)]:
                    if isinstance(changed, ast.Name):
                        scope[changed.id] = value

    def _branch(
        self, test: ast.expr, body: Sequence[ast.stmt], orelse: Sequence[ast.stmt], scope: Scope
    ) -> Value | None:
        condition, line = self._expression(test, scope), self._line
        self.results.append(self._unnegated(condition)[0])
        yes, no = dict(scope), dict(scope)
        first, second = self._block(body, yes), self._block(orelse, no)
        self._line = line
        for name in yes | no:
            old, one, other = scope.get(name), yes.get(name), no.get(name)
            changed = [item for item in (one, other) if item and item is not old]
            if len(changed) == 1 and (self._loops or not old):
                scope[name] = changed[0]
            elif changed and one and other:
                scope[name] = self._value("where", condition, one, other)
        if first and second:
            return self._value("where", condition, first, second)
        return first or second

    def _loop(self, node: ast.For | ast.While, scope: Scope) -> Value | None:
        if isinstance(node, ast.For):
            self._iterate(node.target, node.iter, scope)
        else:
            self.results.append(self._unnegated(self._expression(node.test, scope))[0])
        self._loops += 1
        returned = self._block([*node.body, *node.orelse], scope)
        self._loops -= 1
        return returned

    def _iterate(self, target: ast.expr, items: ast.expr, scope: Scope) -> None:
        self._assign(target, self._each(self._expression(items, scope)), scope)

    def _each(self, items: Value, may_zip: bool = True) -> Value:
        match items.operation, items.inputs:
            case "enumerate", (whole, *_):
                index = self._value("index", self._value("len", whole))
                return self._value("List", index, self._each(whole, may_zip))
            case "zip", wholes if may_zip:  # a zip of zips could double with every line
                return self._value("List", *(self._each(x, False) for x in wholes[:_MOST_TERMS]))
            case "range", limits:
                return self._value("index", *limits)
            case "collect", (item,):
                return item
        return self._value("each", items)

    # Expressions

    def _expression(self, node: ast.expr, scope: Scope) -> Value:
        def read(parts: Iterable[ast.expr | None]) -> list[Value]:
            return [self._expression(part, scope) for part in parts if part]

        self._line = node.lineno
        match node:
            case ast.Name(name):
                return scope.get(name) or self._value(name)
            case ast.Constant(constant):
                return self._value(spelled(constant))
            case ast.Call():
                return self._call(node, scope)
            case ast.BinOp(left, operator, right):
                return self._value(type(operator).__name__, *read([left, right]))
            case ast.Attribute(whole, name):
                return self._value(name, *self._owner(whole, scope))
            case ast.Subscript(whole, index):
                return self._value("item", *read([whole]), *self._indices(index, scope))
            case ast.Compare(left, [comparison, *_], others):
                return self._value(type(comparison).__name__, *read([left, *others]))
            case ast.UnaryOp(ast.USub(), ast.Constant(constant)):
                return self._value(f"-{spelled(constant)}")
            case ast.UnaryOp(sign, operand):
                return self._value(type(sign).__name__, *read([operand]))
            case ast.BoolOp(connective, parts):
                return self._value(type(connective).__name__, *read(parts))
            case ast.IfExp(test, body, orelse):
                return self._value("where", *read([test, body, orelse]))
            case ast.Slice(lower, upper, step):
                marks = "".join(":" if item is None else "x" for item in (lower, upper, step))
                return self._value(f"slice {marks}", *read([lower, upper, step]))
            case ast.NamedExpr(target, value):
                self._assign(target, made := self._expression(value, scope), scope)
                return made
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp() | ast.DictComp():
                return self._comprehension(node, dict(scope))
            case ast.Lambda(arguments, body):
                inner = {item.arg: self._value("parameter") for item in arguments.args}
                return self._expression(body, scope | inner)
        children = (item for item in ast.iter_child_nodes(node) if isinstance(item, ast.expr))
        return self._value(type(node).__name__, *read(children))

    def _indices(self, index: ast.expr, scope: Scope) -> list[Value]:
        parts = index.elts if isinstance(index, ast.Tuple) else [index]
        return [self._expression(part, scope) for part in parts]

    def _owner(self, node: ast.expr, scope: Scope) -> list[Value]:
        """The value that an attribute is read from.

        None for a module, so `np.sum(x)` is `x.sum()`.
        """
        root = node
        while isinstance(root, ast.Attribute):
            root = root.value
        is_module = isinstance(root, ast.Name) and root.id not in scope
        return [] if is_module else [self._expression(node, scope)]

    def _call(self, node: ast.Call, scope: Scope) -> Value:
        given = [self._expression(item, scope) for item in node.args]
        named = {item.arg or "": self._expression(item.value, scope) for item in node.keywords}
        match node.func:
            case ast.Attribute(whole, name):
                given = self._owner(whole, scope) + given
            case ast.Name(name) if name in self._functions:
                function = self._functions[name]
                if function not in self._entered and self._inlined < _MOST_INLINED:
                    return self._inline(function, given, named, scope)
                name = "recursion"
            case ast.Name(name) if name not in scope:
                pass
            case other:
                name, given = "call", [self._expression(other, scope), *given]
        if name in _CASTS:
            return given[0] if given else self._value("List")
        return self._value(name, *given, *(named[key] for key in sorted(named)))

    def _comprehension(
        self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp, scope: Scope
    ) -> Value:
        for loop in node.generators:
            self._iterate(loop.target, loop.iter, scope)
            self.results += [self._unnegated(self._expression(x, scope))[0] for x in loop.ifs]
        item = node.value if isinstance(node, ast.DictComp) else node.elt
        return self._value("collect", self._expression(item, scope))

    def _unnegated(self, condition: Value) -> tuple[Value, bool]:
        """One form for a condition and its opposite, and whether it was the opposite."""
        match condition.operation, condition.inputs:
            case "Not", (inner,):
                plain, is_negated = self._unnegated(inner)
                return plain, not is_negated
            case "NotEq", inputs:
                return Value("Eq", inputs, condition.line), True
            case "LtE", inputs:
                return Value("Lt", inputs[::-1], condition.line), True
        return condition, False

    def _value(self, operation: str, *inputs: Value) -> Value:
        """One form for the several ways to write a thing."""
        operation = _SYNONYMS.get(operation, operation)
        if operation in _MIRRORED:
            operation, inputs = _MIRRORED[operation], inputs[::-1]
        match inputs:
            case _ if operation == "item" and (simpler := self._item(*inputs)):
                return simpler
            case condition, one, other if operation == "where":
                condition, is_negated = self._unnegated(condition)
                inputs = (condition, other, one) if is_negated else (condition, one, other)
            case (only,) if operation == "Add":
                return only
            case whole, Value("2") if operation == "Div":
                return self._value("Mult", whole, self._value("0.5"))
            case base, Value("0.5" | "2" as power) if operation == "Pow":
                operation, inputs = "square" if power == "2" else "sqrt", (base,)
            case one, other if operation == "Mult" and one is other:
                operation, inputs = "square", (one,)
            case _ if operation in ("Add", "Mult"):
                terms = [x for y in inputs for x in (y.inputs if y.operation == operation else [y])]
                inputs = tuple(terms) if len(terms) <= _MOST_TERMS else inputs
        return Value(operation, inputs, self._line)

    def _item(self, *inputs: Value) -> Value | None:
        match inputs:
            case Value("shape", (whole,)), Value("0"):
                return self._value("len", whole)
            case Value("where", (mask,)), Value("0"):
                return self._value("flatnonzero", mask)
            case Value("List", parts), Value(index) if index in map(str, range(len(parts))):
                return parts[int(index)]
            case whole, Value("index"):
                return self._each(whole)
        return None


def spelled(constant: object) -> str:
    """A constant as text. 1 and 1.0 are spelt alike."""
    if isinstance(constant, int) and constant.bit_length() > 64:
        return f"{constant:x}"  # Python refuses to write a huge one in decimal
    return constant if isinstance(constant, str) else repr(constant).removesuffix(".0")
