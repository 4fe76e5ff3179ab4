"""What it costs to judge a line of a derivation, beside sympy's `simplify` on the same lines.

Run it from the checkout: python benchmarks/derivation_lines.py
"""

import json
import statistics
import sys
import time
import tomllib
from pathlib import Path

import grader
from grader.symbolic import judge_derivation

ROOT = Path(__file__).parents[1]


def timed(function, *args, **options):
    start = time.process_time()
    result = function(*args, **options)
    return result, time.process_time() - start


def scalar_lines():
    text = (ROOT / "tests" / "data" / "expressions.jsonl").read_text("utf-8")
    rows = [json.loads(line) for line in text.splitlines()]
    compare = grader.compare_expressions
    results = [timed(compare, row["expected"], row["answer"], row["symbols"]) for row in rows]
    right = sum(got.verdict == row["verdict"] for (got, _), row in zip(results, rows, strict=True))
    costs = [cost for (got, cost) in results if got.verdict != "invalid"]
    print(
        f"scalar lines: {right} of {len(rows)} verdicts right; a readable line costs "
        f"{statistics.median(costs) * 1e3:.1f} ms (median), {max(costs) * 1e3:.0f} ms (most)"
    )
    return rows, results, right == len(rows)


def beside_simplify(rows, results):
    import sympy

    def simplified(row):
        names = {name: sympy.Symbol(name, real=True) for name in row["symbols"]}
        expected, answer = (sympy.sympify(row[key], names) for key in ("expected", "answer"))
        return sympy.simplify(expected - answer) == 0

    # These kinds are in sympy's own spelling, and the rows are the project's own.
    kinds = ("rearranged", "near_miss", "log_domain")
    pairs = [
        (timed(simplified, row)[1], cost)
        for row, (_, cost) in zip(rows, results, strict=True)
        if row["kind"] in kinds
    ]
    theirs, ours = (statistics.median(costs) for costs in zip(*pairs, strict=True))
    print(f"sympy's simplify on {len(pairs)} of them: {theirs / ours:.0f} times the median cost")


def whole_course(specs):
    passed = True
    for label, prove in (("judged", False), ("then proved, with sympy's import", True)):
        results = [
            timed(judge_derivation, spec, spec["solution"], own_work=prove) for spec in specs
        ]
        passed &= all(verdict.status == "passed" for verdict, _ in results)
        print(f"{len(specs)} solutions {label}: {sum(cost for _, cost in results):.2f} s")
    return passed


def fresh_chains(specs):
    """Each line is read and valued for the first time, with the exercise's milestones known."""
    text = (ROOT / "tests" / "data" / "derivation_blind.jsonl").read_text("utf-8")
    costs = []
    for row in map(json.loads, text.splitlines()):
        spec = specs[row["id"]]
        if not any(
            word in str(spec["symbols"]) for word in ("size", "vector", "outcome", "random")
        ):
            lines = [line for line in row["text"].splitlines() if line.strip()]
            costs.append(timed(judge_derivation, spec, row["text"])[1] / len(lines))
    median, mean = statistics.median(costs), statistics.mean(costs)
    print(
        f"{len(costs)} scalar chains: a line costs {median * 1e3:.1f} ms (median), "
        f"{mean * 1e3:.1f} ms (mean)"
    )


def main():
    rows, results, all_right = scalar_lines()
    files = sorted(ROOT.glob("course/*/derivations.toml"))
    specs = {
        name: x for file in files for name, x in tomllib.loads(file.read_text("utf-8")).items()
    }
    all_passed = whole_course(specs.values())
    fresh_chains(specs)
    beside_simplify(rows, results)
    return 0 if all_right and all_passed else 1


if __name__ == "__main__":
    sys.exit(main())
