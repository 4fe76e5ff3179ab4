"""Single key presses, without waiting for them."""

import contextlib
import os
import select
import sys
from collections.abc import Iterator

import click

END = "\x04"


@contextlib.contextmanager
def single_keys() -> Iterator[None]:
    """Keys arrive with no Enter and no echo. Ctrl-C still interrupts."""
    if sys.platform == "win32" or not sys.stdin.isatty():
        yield
        return
    import termios
    import tty

    before = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin, termios.TCSANOW)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, before)


def pressed() -> str:
    """The keys since the last call, or END once no more can come."""
    if sys.platform == "win32":
        import msvcrt

        return click.getchar() if msvcrt.kbhit() else ""
    if not select.select([sys.stdin], [], [], 0)[0]:
        return ""
    typed = os.read(sys.stdin.fileno(), 64).decode(errors="ignore") or END
    return "" if typed.startswith("\x1b") else typed  # an arrow or a function key
