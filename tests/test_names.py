"""One word names one thing, as the glossary in docs/architecture.md promises."""

import re
from collections import defaultdict
from pathlib import Path

import grader

ENGINE = Path(grader.__file__).parent


def test_no_two_public_classes_share_a_name():
    files = defaultdict(list)
    for path in ENGINE.rglob("*.py"):
        if "bundled" not in path.relative_to(ENGINE).parts:
            for name in re.findall(r"(?m)^class ([A-Z]\w*)", path.read_text(encoding="utf-8")):
                files[name].append(path.relative_to(ENGINE).as_posix())

    assert files["Verdict"] == ["results.py"]
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}
