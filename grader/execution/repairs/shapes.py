"""Edits for mistakes with shapes: axes, broadcasting, and the kinds of product."""

import ast
from collections.abc import Iterator

from grader.execution.repairs.edits import (
    NUMPY,
    CodeMistake,
    Edit,
    EditableCode,
    Symptoms,
    called,
    edit,
    is_method,
    keyword,
    may_be_array,
)

_AXES = "`axis=0` works down each column, and `axis=1` along each row."
MISSING_AXIS = CodeMistake("axis_not_given", f"A call on this line needs an `axis`. {_AXES}")
WRONG_AXIS = CodeMistake("wrong_axis", f"A call on this line works along the wrong axis. {_AXES}")
NEEDLESS_AXIS = CodeMistake(
    "wrong_axis", "A call on this line works along one axis, where the whole array is meant."
)
MISSING_KEEPDIMS = CodeMistake(
    "missing_keepdims",
    "A call on this line drops the axis that it works along, so its result no longer lines up "
    "with the rows. `keepdims=True` keeps that axis.",
)
ROWS_AS_VARIABLES = CodeMistake(
    "wrong_axis", "This call takes each row for a variable. `rowvar=False` takes each column."
)
STRAY_COLUMN = CodeMistake(
    "column_for_vector",
    "This line has a column, of shape (n, 1), where a vector of shape (n,) is needed. Mind that "
    "arithmetic between the two broadcasts to (n, n).",
)
MISSING_COLUMN = CodeMistake(
    "vector_for_column",
    "An array on this line lacks an axis. Broadcasting lines shapes up from the right, so (n,) "
    "acts as a row. `v[:, None]` makes it a column, of shape (n, 1).",
)
STAR_FOR_AT = CodeMistake(
    "elementwise_for_matrix_product",
    "`*` multiplies entry by entry, and this line needs a matrix or dot product, which is `@`.",
)
AT_FOR_STAR = CodeMistake(
    "matrix_product_for_elementwise",
    "`@` and `dot` add the products up, and this line needs them entry by entry, which is `*`.",
)
NOT_OUTER = CodeMistake(
    "not_an_outer_product",
    "This line needs each entry of one vector times each entry of the other, which is `np.outer`. "
    "A vector of shape (n,) is neither a row nor a column, and `.T` leaves it as it is.",
)
MISALIGNED = CodeMistake(
    "misaligned_product",
    "The factors of a matrix product on this line do not fit: (a, b) @ (b, c) gives (a, c). "
    "Look at their shapes, their order, and which is transposed.",
)
NOT_INVERSE = CodeMistake(
    "reciprocal_for_inverse",
    "`A ** -1` and `1 / A` invert each entry. The inverse of a matrix is `np.linalg.inv`.",
)
WRONG_SIZE = CodeMistake(
    "wrong_dimension",
    "This line takes the wrong size of an array. `len(a)` and `a.shape[0]` count its rows, "
    "`a.shape[1]` its columns, and `a.size` all its entries.",
)
ROW_FOR_COLUMN = CodeMistake(
    "row_for_column", "This line mixes up rows and columns: `a[i]` is a row, `a[:, i]` a column."
)
LOOP_OVER_ROWS = CodeMistake(
    "row_for_column", "A loop over an array goes through its rows, and this one needs its columns."
)

REDUCTIONS = (
    *("sum", "mean", "max", "min", "amax", "amin", "std", "var", "prod", "norm", "median", "ptp"),
    *("argmax", "argmin", "any", "all", "average", "count_nonzero"),
    *("nansum", "nanmean", "nanmedian", "nanmax", "nanmin", "nanstd"),
)
_ALONG = ("sort", "argsort", "cumsum", "diff", "flip", "concatenate", "stack", "append", "delete")
_ARITHMETIC = ast.Add | ast.Sub | ast.Mult | ast.Div


def axes(code: EditableCode, symptoms: Symptoms) -> Iterator[Edit]:
    has_matrix = symptoms.has_matrix or any(map(_makes_column, code.nodes(ast.expr)))
    for call in code.calls(*REDUCTIONS, *_ALONG):
        if axis := _axis_of(call):
            yield from _other_axes(code, call, axis)
        elif has_matrix and _takes_axis(call):
            given = ["axis=0", "axis=-1"]
            if _drops_axis(call):
                given.append("axis=-1, keepdims=True")
            yield from (edit(MISSING_AXIS, call, code.add_argument(call, x), x) for x in given)
    for call in code.calls("cov", "corrcoef"):
        yield edit(ROWS_AS_VARIABLES, call, code.add_argument(call, "rowvar=False"))


def _axis_of(call: ast.Call) -> ast.expr | None:
    if named := keyword(call, "axis"):
        return named.value
    rest = call.args[not is_method(call) :]
    return rest[0] if rest and called(call) in REDUCTIONS and _is_axis(rest[0]) else None


def _is_axis(node: ast.expr) -> bool:
    return ast.unparse(node) in ("0", "1", "2", "-1")


def _takes_axis(call: ast.Call) -> bool:
    is_of_list = is_method(call) and called(call) == "append"
    return not (is_of_list or any(isinstance(x, ast.GeneratorExp) for x in call.args))


def _drops_axis(call: ast.Call) -> bool:
    return called(call) in REDUCTIONS and not keyword(call, "keepdims")


def _other_axes(code: EditableCode, call: ast.Call, axis: ast.expr) -> Iterator[Edit]:
    written = ast.unparse(axis)
    keep = code.add_argument(call, "keepdims=True") if _drops_axis(call) else ()
    if keep and written != "0":
        yield edit(MISSING_KEEPDIMS, call, keep)
    for other in {"0": ["-1"], "1": ["0", "-1"]}.get(written, ["0", "1"]):
        yield edit(WRONG_AXIS, call, code.replace(axis, other), other)
    if keep and written == "0":
        yield edit(WRONG_AXIS, call, code.replace(axis, "-1") + keep, "kept")
    yield edit(NEEDLESS_AXIS, call, code.replace(axis, "None"))


def stray_columns(code: EditableCode, _: Symptoms) -> Iterator[Edit]:
    for node in filter(_makes_column, code.nodes(ast.expr)):
        # This raises unless the last axis has length 1, so a pass proves that it was a column.
        yield edit(STRAY_COLUMN, node, code.wrap(node, f"{NUMPY}.squeeze(", ", -1)"))


def _makes_column(node: ast.expr) -> bool:
    match node:
        case ast.Subscript(slice=ast.Tuple([_, *_, last]), ctx=ast.Load()):
            is_new = ast.unparse(last).endswith(("None", "newaxis"))
            return is_new or isinstance(last, ast.List) or ast.unparse(last) in ("-1:", ":1")
        case ast.Call(args=[*_, last]) if called(node) in ("reshape", "zeros", "ones", "randn"):
            return ast.unparse(last) == "1" or ast.unparse(last).endswith(", 1)")
        case ast.Attribute(ast.Call(), "T"):
            return True
        case ast.Call():
            return called(node) == "expand_dims" or keyword(node, "keepdims") is not None
    return False


def broadcasting(code: EditableCode, symptoms: Symptoms) -> Iterator[Edit]:
    has_column = any(map(_makes_column, code.nodes(ast.expr)))
    pairs = [(x.left, x.right) for x in code.nodes(ast.BinOp) if isinstance(x.op, _ARITHMETIC)]
    pairs += [(x.left, x.comparators[0]) for x in code.nodes(ast.Compare)]
    operands = [x for pair in pairs if all(map(may_be_array, pair)) for x in pair]
    operands += [x.value for x in code.nodes(ast.AugAssign) if may_be_array(x.value)]
    for node in operands:
        if has_column:
            yield edit(STRAY_COLUMN, node, code.wrap(node, f"{NUMPY}.squeeze(", ", -1)"), "operand")
        if symptoms.has_matrix or "broadcast" in symptoms.error:
            yield edit(MISSING_COLUMN, node, code.wrap(node, "(", ")[:, None]"), ast.dump(node))


def products(code: EditableCode, symptoms: Symptoms) -> Iterator[Edit]:
    is_misaligned = "matmul" in symptoms.error or "not aligned" in symptoms.error
    for node, left, right, is_matrix in _products(code):
        a, b = f"({ast.unparse(left)})", f"({ast.unparse(right)})"
        forms = [(AT_FOR_STAR, "({a} * {b})")] if is_matrix else []
        if not is_matrix:
            yield edit(STAR_FOR_AT, node, code.between(left, right, "*", "@"))
        if is_matrix and is_misaligned:
            forms += [(MISALIGNED, x) for x in ("({a}.T @ {b})", "({a} @ {b}.T)", "({b} @ {a})")]
        if symptoms.has_matrix:
            # einsum takes vectors only, where `outer` would flatten a matrix.
            forms.append((NOT_OUTER, NUMPY + ".einsum('i,j', {a}, {b})"))
        for mistake, form in forms:
            yield edit(mistake, node, code.replace(node, form.format(a=a, b=b)), form)


def inverses(code: EditableCode, symptoms: Symptoms) -> Iterator[Edit]:
    if symptoms.has_matrix:
        for node in code.nodes(ast.BinOp):
            match node:
                case ast.BinOp(
                    base, ast.Pow(), ast.UnaryOp(ast.USub(), ast.Constant(1))
                ) | ast.BinOp(
                    ast.Constant(1), ast.Div(), ast.BinOp(op=ast.MatMult()) | ast.Name() as base
                ):
                    inverse = f"{NUMPY}.linalg.inv({ast.unparse(base)})"
                    yield edit(NOT_INVERSE, node, code.replace(node, inverse))


def _products(code: EditableCode) -> Iterator[tuple[ast.expr, ast.expr, ast.expr, bool]]:
    """Yield each product with its two factors, and whether it is a matrix product."""
    for node in code.nodes(ast.BinOp):
        is_product = isinstance(node.op, ast.Mult | ast.MatMult)
        if is_product and may_be_array(node.left) and may_be_array(node.right):
            yield node, node.left, node.right, isinstance(node.op, ast.MatMult)
    for call in code.calls("dot", "matmul"):
        match call:
            case ast.Call(args=[left, right]) | ast.Call(ast.Attribute(left), [right]):
                yield call, left, right, True


def dimensions(code: EditableCode, symptoms: Symptoms) -> Iterator[Edit]:
    if not symptoms.has_matrix:
        return
    for loop in code.nodes(ast.For):
        over = (
            loop.iter.args[0] if isinstance(loop.iter, ast.Call) and loop.iter.args else loop.iter
        )
        if isinstance(over, ast.Name) and called(loop.iter) in ("", "enumerate"):
            yield edit(LOOP_OVER_ROWS, loop, code.wrap(over, "", ".T"))
    for node in code.nodes(ast.expr):
        match node:
            case ast.Subscript(ast.Attribute(attr="shape"), ast.Constant(0 | 1 as at) as index):
                yield edit(WRONG_SIZE, node, code.replace(index, "0" if at else "1"), str(at))
            case ast.Attribute(array, "size"):
                yield edit(WRONG_SIZE, node, code.replace(node, f"len({ast.unparse(array)})"))
            case ast.Call(ast.Name("len"), [ast.Name(name)]):
                yield edit(WRONG_SIZE, node, code.replace(node, f"{name}.shape[1]"), name)
            case ast.Subscript(ast.Name(name), ast.Tuple([ast.Slice(None, None, None), index])):
                flipped = f"{name}[{ast.unparse(index)}]"
                yield edit(ROW_FOR_COLUMN, node, code.replace(node, flipped), f"{name}[:]")
            case ast.Subscript(ast.Name(name), index) if not isinstance(index, ast.Tuple):
                yield edit(ROW_FOR_COLUMN, node, code.wrap(index, ":, ", ""), name)
