"""A student's files as one program, as the peers and the floor run it."""

import json
from pathlib import Path


def code_of(student: Path) -> str:
    texts = [path.read_text(encoding="utf-8") for path in sorted(student.glob("*.py"))]
    for path in sorted(student.glob("*.ipynb")):
        texts += ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
    return "\n".join(texts)
