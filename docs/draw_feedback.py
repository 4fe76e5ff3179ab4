"""Draws feedback.svg from a real run of `mlkata check`: python docs/draw_feedback.py"""

import html
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = "check --only derive_sigmoid_grad,entropy,info_gain,gini"
WORK = '''import numpy as np

def shares(labels):
    return np.unique(labels, return_counts=True)[1] / len(labels)

def entropy(labels):
    return -np.sum(shares(labels) * np.log(shares(labels)))

def info_gain(values, labels):
    branches = [labels[values == value] for value in set(values)]
    return entropy(labels) - sum(len(b) / len(labels) * entropy(b) for b in branches)

def gini(labels):
    return np.sum(shares(labels) ** 2) - 1

derive_sigmoid_grad = r"""
d/dz 1/(1 + e^-z)
= e^-z / (1 + e^-z)^2
= s (1 + s)
"""
'''
COLOURS = {"passed": "#56d364", "failed": "#ff7b72", "$": "#79c0ff"}
LINE = 20


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "work.py").write_text(WORK)
        command = [sys.executable, "-m", "grader", *COMMAND.split()]
        environment = {**os.environ, "COLUMNS": "80"}
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    lines = [f"$ mlkata {COMMAND}", *done.stdout.splitlines()]
    height = LINE * (len(lines) + 2)
    picture = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" font-size="14" '
        'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" fill="#e6edf3">',
        "<title>mlkata names the mistake in each wrong answer</title>",
        f'<rect width="720" height="{height}" rx="8" fill="#0d1117"/>',
    ]
    for number, line in enumerate(lines):
        word, rest = re.match(r"(\S*)(.*)", html.escape(line)).groups()
        if word in COLOURS:
            word = f'<tspan fill="{COLOURS[word]}" font-weight="bold">{word}</tspan>'
        y = LINE * (number + 2) - 5
        picture.append(f'<text x="20" y="{y}" xml:space="preserve">{word}{rest}</text>')
    Path(__file__).with_name("feedback.svg").write_text("\n".join([*picture, "</svg>\n"]), "utf-8")


if __name__ == "__main__":
    main()
