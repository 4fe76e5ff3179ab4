"""What differs between the shells that people type commands into."""

import os
import re
import shlex
import sys
from pathlib import PurePath

from grader.text import one_line


def arguments() -> list[str]:
    """The command line. Windows' shells leave a leading ~ to the program.

    click would expand wildcards and variables there too, in a comment as in a path.
    """
    if sys.platform == "win32":
        return [os.path.expanduser(a) if re.match(r"~([\\/]|$)", a) else a for a in sys.argv[1:]]
    return sys.argv[1:]


def quoted(word: str | PurePath) -> str:
    """One argument, as it is typed. Only double quotes serve both cmd.exe and PowerShell."""
    text = str(word)
    if sys.platform == "win32":
        return one_line(text if re.fullmatch(r"[\w.-]+", text) else f'"{text}"')
    return one_line(shlex.quote(text))


def commands_in(folder: PurePath, *commands: str) -> str:
    """Indented lines to type: into the folder, and then the commands."""
    # In cmd.exe, `cd` neither changes the drive nor enters a share.
    enter = f"{'pushd' if folder.drive else 'cd'} {quoted(folder)}"
    # PowerShell reads these as variables, escapes and wildcards, even in double quotes.
    if sys.platform == "win32" and re.search(r"[$`\[\]]", str(folder)):
        literal = one_line(str(folder)).replace("'", "''")
        commands = (f"(in PowerShell: cd -LiteralPath '{literal}')", *commands)
    return "\n".join(f"    {line}" for line in (enter, *commands))
