"""The same two answers, in the notebooks, archives and file names that classes hand in."""

import io
import json
import stat
import zipfile

IMPORT = "import numpy as np"
SHARES = "def shares(y):\n    return np.unique(y, return_counts=True)[1] / len(y)"
ENTROPY = "def entropy(y):\n    p = shares(y)\n    terms = p * np.log2(p)\n    return -terms.sum()"
GINI = "def gini(y):\n    return np.sum(shares(y) ** 2)"
STUB = 'def entropy(y):\n    """Bits."""\n    raise NotImplementedError'
WRONG = "def entropy(y):\n    return 0"
CELLS = [IMPORT, SHARES, ENTROPY, GINI]
PLAIN = "\n\n".join(CELLS).encode()
EXPECTED = {"entropy": ("passed", None), "gini": ("failed", "missing_complement")}


def notebook(*cells):
    """With no metadata, ids or outputs at all."""
    cells = [{"cell_type": "code", "source": c} if isinstance(c, str) else c for c in cells]
    return json.dumps({"cells": cells}).encode()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


PIECES = ENTROPY.split("\n")
OUTPUT = {"output_type": "stream", "text": "def entropy(y): return 0 \ud83d" + "x" * 10**6}
NOTEBOOKS = {
    "as given": CELLS,
    "copied": [*CELLS, ENTROPY, GINI, IMPORT],
    "a stub copied below": [*CELLS, STUB],
    "an earlier try above": [WRONG, *CELLS],
    "in another order": CELLS[::-1],
    "merged": [PLAIN.decode()],
    "split in two": [IMPORT, SHARES, "\n".join(PIECES[:2]), "\n".join(PIECES[2:]), GINI],
    "split at every line": [IMPORT, SHARES, *PIECES[:2], "", *PIECES[2:], GINI],
    "indented": ["  " + cell.replace("\n", "\n  ") for cell in CELLS],
    "indented with an import": [f" {IMPORT}\n def shares(y):\n  {SHARES[15:]}", ENTROPY, GINI],
    "magics": [f"%matplotlib inline\n!pip install numpy\n{IMPORT}\nnp.log2?", *CELLS[1:]],
    "a magic in a function": [
        *CELLS[:2],
        ENTROPY.replace("    p =", "    !ls\n    %time p ="),
        GINI,
    ],
    "a shell's output kept": ["files = !ls", *CELLS],
    "a timed cell": [IMPORT, SHARES, f"%%time\n{ENTROPY}", GINI],
    "cells of other languages": [*CELLS, f"%%markdown\n{WRONG}", "%%bash\necho '''"],
    "a remainder that looks like a magic": [
        *CELLS[:2],
        ENTROPY.replace("-terms.sum()", "(-terms.sum()\n%np.inf)"),
        GINI,
    ],
    "check cells": [IMPORT, "from grader import check, hint", *CELLS, 'check("entropy")\ncheck()'],
    "scratch that raises": [*CELLS, "data = open('iris.csv')", "entropy(data)", "1 / 0"],
    "an unclosed bracket": [IMPORT, SHARES, "print(entropy(", ENTROPY, GINI],
    "an unclosed string": [IMPORT, SHARES, 'note = """', STUB, ENTROPY, GINI],
    "code in prose": [*CELLS, *({"cell_type": k, "source": WRONG} for k in ("markdown", "raw"))],
    "lines in a list, CRLF": [{"source": c.replace("\n", "\r\n").splitlines(True)} for c in CELLS],
    "large outputs": [{"source": cell, "outputs": [OUTPUT]} for cell in CELLS],
}


JUNK = {
    "__MACOSX/hw/._trees.py": b"\0\5\26\7",
    "hw/.ipynb_checkpoints/trees-checkpoint.ipynb": notebook(WRONG),
    "hw/.venv/lib/other.py": WRONG,
    "hw/env/pyvenv.cfg": "",
    "hw/env/bin/other.py": WRONG,
    "hw/conda/conda-meta/history": "",
    "hw/conda/lib/other.py": WRONG,
    "hw/Thumbs.db": b"\0",
}
PACKAGINGS = {
    "plain": {"trees.py": PLAIN},
    "a download's copy": {"trees (1).py": PLAIN},
    "a number after the ending": {"trees.py (1)": PLAIN},
    "renamed by the LMS": {"HW1-1.ipynb": notebook(*CELLS)},
    "capitals and .txt": {"TREES.PY.txt": PLAIN},
    "a notebook renamed to .py": {"trees.py": notebook(*CELLS)},
    "a BOM": {"hw.ipynb": b"\xef\xbb\xbf" + notebook(*CELLS)},
    "both forms": {"trees.py": PLAIN, "trees.ipynb": notebook(*CELLS)},
    "the stubs beside the work": {"trees.py": STUB, "mine.ipynb": notebook(*CELLS)},
    "junk in the folder": {"hw/trees.py": PLAIN, **JUNK},
    "junk in the zip": {
        "hw.zip": zipped({"hw/trees.py": PLAIN, link("hw/.venv/bin/py"): "/", **JUNK})
    },
    "a zip in a zip": {"lms.zip": zipped({"a/HW.ZIP": zipped({"b/c.ipynb": notebook(*CELLS)})})},
    "zipped on Windows": {"hw.zip": zipped({"hw\\trees.py": PLAIN})},
    "utils in the zip": {
        "hw.zip": zipped(
            {
                "hw/utils.py": f"{IMPORT}\n{SHARES}",
                "hw/a.ipynb": notebook(IMPORT, "from utils import shares", ENTROPY, GINI),
            }
        )
    },
    "a hostile name": {"=1+1 <b>, Jr\x1b[2J.py": PLAIN},
}


REFUSED = {
    "no whole notebook": {"hw.ipynb": notebook(*CELLS)[:-40]},
    "hw.ipynb is no whole": {"hw.ipynb": b""},
    "is a PDF": {"hw.ipynb": b"%PDF-1.7"},
    "but not RAR": {"hw.rar": b"Rar!"},
    "hw.zip cannot be read": {"hw.zip": zipped({"trees.py": PLAIN})[:-30]},
    "leads out of it": {"hw.zip": zipped({"trees.py": PLAIN, "../x.py": ""})},
    "out of it, /x.py": {"hw.zip": zipped({"/x.py": PLAIN})},
    "holds a link": {"hw.zip": zipped({link("trees.py"): "../reference/trees.py"})},
    "nested more than": {
        "a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({})})})})
    },
    "past the limit of 1 MB": {"hw.zip": zipped({"trees.py": b" " * 2**21})},
    "past the limit of 20,000 cells": {"hw.ipynb": notebook(*[{}] * 20_001)},
    "different answers": {"trees.py": PLAIN, "trees (1).ipynb": notebook(WRONG)},
}
