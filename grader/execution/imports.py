"""Tells a learner of an import that the judge resolves, and that plain Python would not."""

import dataclasses
import posixpath
from collections.abc import Iterator

from grader.results import Verdict
from grader.submissions.sources import Source
from grader.submissions.submission import Answer


def with_import_advice(verdict: Verdict, answer: Answer | Verdict) -> Verdict:
    if not isinstance(answer, Answer) or not (advice := next(_advice(answer), "")):
        return verdict
    evidence = verdict.evidence
    if evidence:
        evidence = dataclasses.replace(evidence, summary=f"{evidence.summary}\n{advice}".strip())
    message = f"{verdict.message}\n{advice}".strip()
    return dataclasses.replace(verdict, message=message, evidence=evidence)


def _advice(answer: Answer) -> Iterator[str]:
    for source, modules in answer.reach.modules.items():
        for module, path in modules.items():
            folder, name = posixpath.split(path)
            way = posixpath.relpath(f"/{folder}", f"/{posixpath.dirname(source.path)}")
            if name == f"{module}.py" and way != "." and not _extends_path(source, way):
                yield "\n    ".join(
                    [
                        f"Outside a check, Python will not find {path} from {source.path}. "
                        f"Put this above the import of {module}:",
                        *_lines_for(source, way),
                    ]
                )


def _extends_path(source: Source, way: str) -> bool:
    """Whether the file seems to add that folder to `sys.path`. A parent has many spellings."""
    last = posixpath.basename(way)
    return "sys.path" in source.text and (last == ".." or last in source.text)


def _lines_for(source: Source, way: str) -> list[str]:
    if source.code.cells:  # A notebook runs in its own folder, and has no `__file__`.
        return ["import sys", f'sys.path.append("{way}")']
    return [
        "import os, sys",
        "here = os.path.dirname(__file__)",
        f'sys.path.append(os.path.join(here, "{way}"))',
    ]
