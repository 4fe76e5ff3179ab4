"""Grades a folder of students, and prints how the similarity report ranks the copies among them.

The folder's copies.json is a list of {"copy": id, "source": id, "disguise": text}. Copies of one
source count as copies of each other. A source that is no student stands for the solutions.
"""

import argparse
import json
import shutil
import tempfile
import time
from collections.abc import Collection, Sequence
from pathlib import Path

from measure import MLKATA, timed

from grader.classroom.folder import open_class
from grader.reports.similarity.comparison import RankedPair, ranked_pairs

SOLUTIONS = "the solutions"


def ranking(work: Path, options: Sequence[str]) -> tuple[set[str], list[RankedPair], float]:
    """The students, their pairs, and the seconds that comparing took."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(work, folder / "work", ignore=shutil.ignore_patterns("copies.json"))
        _, output = timed([*MLKATA, "grade", "work", "--json", *options], folder)
        with open_class(folder / "mlkata-class") as classroom:
            started = time.perf_counter()
            pairs = ranked_pairs(classroom.book, classroom.assignment(None))
            seconds = time.perf_counter() - started
    return {row["student"] for row in json.loads(output)["students"]}, pairs, seconds


def report(
    copies: Sequence[dict[str, str]], students: Collection[str], pairs: Sequence[RankedPair]
) -> None:
    sources = [(x["copy"], x["source"] if x["source"] in students else SOLUTIONS) for x in copies]
    families = {name: {name} for name in (*students, SOLUTIONS)}
    for copy, source in sources:
        joined = families[copy] | families[source]
        families |= dict.fromkeys(joined, joined)
    named = {(pair.one[0], (*pair.other, SOLUTIONS)[0]): pair for pair in pairs}
    honest = {names: pair for names, pair in named.items() if names[1] not in families[names[0]]}
    highest = max((pair.evidence for pair in honest.values()), default=0)
    found = direct = listed = 0
    misses = []
    for (copy, source), item in zip(sources, copies, strict=True):
        own = {x: pair for x, pair in named.items() if copy in x and x not in honest}
        best = max((pair.evidence for pair in own.values()), default=0)
        found += best > highest
        direct += any(source in x and pair.evidence > highest for x, pair in own.items())
        listed += any(pair.is_listed for pair in own.values())
        if best <= highest:
            misses.append(f"{best:6.1f}  {copy}, from {source}: {item['disguise']}")
    if copies:
        print(f"Above every honest pair: {found} of {len(copies)} copies,", end=" ")
        print(f"{found / len(copies):.0%} (goal 95%). By the pair with the source alone: {direct}.")
        print(f"Copies listed: {listed} of {len(copies)}")
    print(f"Honest pairs listed: {sum(pair.is_listed for pair in honest.values())}")
    print("The highest honest pairs:")
    for names, pair in list(honest.items())[:5]:
        print(f"{pair.evidence:6.1f}  {' and '.join(names)}")
    print("\n".join(["Misses:", *misses]) if misses else "No misses.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", help="the exercises, where `mlkata grade` cannot tell")
    options = parser.parse_args()
    copies = json.loads((options.folder / "copies.json").read_text(encoding="utf-8"))
    only = ["--only", options.only] if options.only else []
    students, pairs, seconds = ranking(options.folder, only)
    if unknown := {item["copy"] for item in copies} - students:
        parser.error(f"copies.json names {', '.join(sorted(unknown))}, who handed in nothing.")
    print(f"{len(students)} students, compared in {seconds:.1f} s")
    report(copies, students, pairs)


if __name__ == "__main__":
    main()
