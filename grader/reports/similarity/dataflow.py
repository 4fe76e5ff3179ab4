"""What code computes, as a graph of values with no variables in it.

Names, temporaries, the order of statements and helpers leave no trace in the graph. The code is
read, never run.
"""

import ast
from collections.abc import Iterable, Sequence

from grader.reports.similarity.values import Value, normal, spelled

_JUMPS = (ast.Return, ast.Continue, ast.Break, ast.Raise)
_LAYOUT = frozenset(["axis", "dtype", "keepdims"])
_MOST_INLINED = 40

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
        self._inlined = self._line = 0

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
            case ast.Assign([ast.Name(name)], ast.Lambda(arguments, result)):
                steps: list[ast.stmt] = [ast.Return(result, lineno=node.lineno)]
                self._functions[name] = ast.FunctionDef(
                    name, arguments, steps, [], lineno=node.lineno
                )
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
                scope[name] = value
            case ast.Tuple(parts) | ast.List(parts):
                for position, part in enumerate(parts):
                    self._assign(part, self._value("at", value, self._value(str(position))), scope)
            case ast.Subscript(whole, index) | ast.Call(ast.Attribute(whole), [index, *_]):
                old, where = self._expression(whole, scope), self._indices(index, scope)
                self._assign(whole, self._value("store", old, value, *where), scope)
            case ast.Attribute(attr=name):
                self.results.append(self._value(f"set {name}", value))

    def _effect(self, call: ast.Call, scope: Scope) -> None:
        """A call whose value is dropped changes its object, or its first argument."""
        match call:
            case ast.Call(ast.Name("print") | ast.Attribute(attr="setdefault")):
                pass
            case ast.Call(ast.Attribute(whole, "append" | "extend"), [item]):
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
        yes, no = dict(scope), dict(scope)
        first, second = self._block(body, yes), self._block(orelse, no)
        self._line = line
        if self._keeps_best(condition, yes, scope) or self._keeps_best(condition, no, scope):
            return first or second
        self._test(condition)
        leaves = isinstance(body[-1], ast.Return | ast.Break | ast.Raise)
        for name in yes | no:
            one, other = yes.get(name), no.get(name)
            if one and other and one is not other and not leaves:
                scope[name] = self._value("where", condition, one, other)
            else:
                scope[name] = other or yes[name]
        if first and second:
            return self._value("where", condition, first, second)
        return first or second

    def _keeps_best(self, condition: Value, after: Scope, scope: Scope) -> bool:
        """If the branch keeps the best so far, read it as an `argmax` or an `argmin`."""
        test = _unnegated(condition)
        if test.operation != "Lt" or len(test.inputs) != 2:
            return False
        changed = {x: new for x, new in after.items() if new is not scope.get(x)}
        for name, new in changed.items():
            for order, (old, score) in (("argmax", test.inputs), ("argmin", test.inputs[::-1])):
                if scope.get(name) is old and (score is new or score in new.inputs):
                    best = self._value(order, score)
                    scope |= {x: self._value("at", item, best) for x, item in changed.items()}
                    return True
        return False

    def _test(self, condition: Value) -> None:
        """A condition counts like its opposite. One on a counter or a tally is part of a loop."""
        test = _unnegated(condition)
        if test.inputs and all(item.operation != "0" for item in test.inputs):
            self.results.append(test)

    def _loop(self, node: ast.For | ast.While, scope: Scope) -> Value | None:
        if isinstance(node, ast.For):
            self._assign(node.target, self._expression(node.iter, scope), scope)
        else:
            self._test(self._expression(node.test, scope))
        return self._block([*node.body, *node.orelse], scope)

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
                return self._value("at", *read([whole]), *self._indices(index, scope))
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
                lower = None if isinstance(lower, ast.Constant) and not lower.value else lower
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
        keywords = {item.arg or "": item.value for item in node.keywords if item.arg not in _LAYOUT}
        match node.func, node.args, keywords:
            case ast.Name("map"), [mapped, items], _:
                return self._apply(mapped, self._expression(items, scope), scope)
            case ast.Name("max" | "min" | "sorted" as order), [items], {"key": score}:
                scores = self._apply(score, every := self._expression(items, scope), scope)
                return self._value(
                    "at", every, self._value(f"arg{order.removesuffix('ed')}", scores)
                )
        given = [self._expression(item, scope) for item in node.args]
        named = {name: self._expression(item, scope) for name, item in keywords.items()}
        match node.func:
            case ast.Attribute(whole, name):
                given = self._owner(whole, scope) + given
            case ast.Name(name) if name in self._functions:
                function = self._functions[name]
                if function not in self._entered and self._inlined < _MOST_INLINED:
                    return self._inline(function, given, named, scope)
                name = "recursion"
            case ast.Lambda(arguments, body):
                names = (item.arg for item in arguments.args)
                return self._expression(body, scope | dict(zip(names, given, strict=False)))
            case ast.Name(name) if name not in scope:
                pass
            case other:
                name, given = "call", [self._expression(other, scope), *given]
        return self._value(name, *given, *(named[key] for key in sorted(named)))

    def _apply(self, function: ast.expr, argument: Value, scope: Scope) -> Value:
        call = ast.Call(function, [ast.Name("", lineno=self._line)], [])
        return self._call(call, scope | {"": argument})

    def _comprehension(
        self, node: ast.ListComp | ast.GeneratorExp | ast.SetComp | ast.DictComp, scope: Scope
    ) -> Value:
        tests = []
        for loop in node.generators:
            self._assign(loop.target, self._expression(loop.iter, scope), scope)
            tests += [self._expression(test, scope) for test in loop.ifs]
        for test in tests:
            self._test(test)
        if isinstance(node, ast.DictComp):
            entry = self._expression(node.value, scope), self._expression(node.key, scope)
            item = self._value("store", self._value("0"), *entry)
        else:
            item = self._expression(node.elt, scope)
        return self._value("Mult", item, *tests)

    def _value(self, operation: str, *inputs: Value) -> Value:
        return normal(self._line, operation, *inputs)


def _unnegated(condition: Value) -> Value:
    return condition.inputs[0] if condition.operation == "Not" and condition.inputs else condition
