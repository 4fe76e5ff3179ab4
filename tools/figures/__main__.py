"""Draws the lessons' figures: `python -m tools.figures [CHAPTER...]`."""

import importlib
import inspect
import io
import sys
from collections.abc import Callable
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from PIL import Image

from grader.course import Chapter, load_course

_STYLE: Any = {
    # Okabe and Ito's colours, which colour-blind readers tell apart.
    "axes.prop_cycle": "cycler(color=['#0072B2', '#D55E00', '#009E73', '#CC79A7', '#E69F00'])",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.1,
    "font.size": 10.5,
    "legend.frameon": False,
}
_INCHES, _DPI, _COLOURS = (6.4, 3.2), 120, 64


def drawings(chapter: Chapter) -> dict[str, Callable[[Figure], None]]:
    module = importlib.import_module(f"{__package__}.{chapter.name}")
    functions = inspect.getmembers(module, inspect.isfunction)
    return {name: x for name, x in functions if x.__module__ == module.__name__ and name[0] != "_"}


def drawn(draw: Callable[[Figure], None]) -> bytes:
    """A PNG with a white ground of its own, so that it reads the same on a dark page."""
    with matplotlib.rc_context(_STYLE):
        draw(figure := Figure(figsize=_INCHES, dpi=_DPI, layout="constrained"))
        figure.savefig(full := io.BytesIO(), format="png", facecolor="white")
    picture = Image.open(full).convert("RGB").quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    picture.save(small := io.BytesIO(), format="png", optimize=True)
    return small.getvalue()


def main(names: list[str]) -> None:
    for chapter in (item for item in load_course().chapters if item.name in names or not names):
        (folder := chapter.folder / "figures").mkdir(exist_ok=True)
        for name, draw in drawings(chapter).items():
            size = (folder / f"{name}.png").write_bytes(drawn(draw))
            print(f"{chapter.folder.name}/figures/{name}.png  {size / 1000:.0f} kB")


if __name__ == "__main__":
    main(sys.argv[1:])
