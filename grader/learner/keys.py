"""Single key presses, without waiting for them."""

import contextlib
import os
import re
import select
import sys
from collections.abc import Iterator

END = "\x04"

# Arrow, function and paging keys arrive as several bytes, and the last is often a letter.
_SEQUENCE = re.compile(rb"\x1b+(\[\[?[\d;]*|O[\d;]*)?.?", re.DOTALL)
_SCAN_CODE = re.compile(rb"[\x00\xe0].?", re.DOTALL)
_ALL_THAT_WAITS = 2**16
"""Read all that waits: stopping inside an escape sequence would leave its last letter."""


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
    """The characters typed since the last call, or END once no more can come."""
    return _SEQUENCE.sub(b"", _typed()).decode("ascii", errors="ignore")


def _typed() -> bytes:
    if sys.platform == "win32" and sys.stdin.isatty():
        import msvcrt

        typed = b""
        while msvcrt.kbhit():
            typed += msvcrt.getch()
        return _SCAN_CODE.sub(b"", typed).replace(b"\x1a", END.encode())  # Ctrl-Z
    if not _is_readable(sys.stdin.fileno()):
        return b""
    return os.read(sys.stdin.fileno(), _ALL_THAT_WAITS) or END.encode()


def _is_readable(descriptor: int) -> bool:
    if sys.platform == "win32":  # where `select` takes only sockets
        import _winapi
        import msvcrt

        try:
            return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[0])
        except OSError:  # a file, or a pipe that has ended
            return True
    return bool(select.select([descriptor], [], [], 0)[0])
