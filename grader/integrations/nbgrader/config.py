"""Loads the course's nbgrader_config.py, by nbgrader's own rules, and adds to it."""

import logging
import os
from pathlib import Path
from typing import Any

from grader.errors import InputError, explain
from grader.extras import require_extra

_PLUGINS = f"{__package__}.pending"
_NOTE = "# From mlkata: work that waits for review gets no score, where nbgrader would count 0."


def load_settings(assignment: str) -> Any:
    """nbgrader's `Autograde`, set up for the assignment but never started."""
    require_extra("nbgrader", "nbgrader")
    if not assignment.strip(". ") or any(char in assignment for char in "/\\+*?["):
        raise InputError(f"{assignment!r} cannot name an assignment. Call it something like hw1.")
    from nbgrader.apps import AutogradeApp
    from nbgrader.converters import Autograde

    # Left to itself, nbgrader logs an error in the file and goes on with its defaults.
    app = AutogradeApp(raise_config_file_errors=True, log_level=logging.ERROR)
    try:
        app.initialize([])
        app.coursedir.assignment_id = assignment
        return Autograde(coursedir=app.coursedir, parent=app)
    except Exception as error:
        raise InputError(f"nbgrader's settings cannot be loaded: {explain(error)}") from None


def add_plugins(settings: Any) -> Path | None:
    """Add the plugins of `pending` to this folder's settings, once. Returns the file if it did.

    They are named as text, since nbgrader would ignore the whole file if an import in it failed.
    """
    path, lines = Path("nbgrader_config.py"), []
    if path.exists() and (_PLUGINS.encode() in path.read_bytes() or not os.access(path, os.W_OK)):
        return None
    if "autograde_preprocessors" not in settings.config.Autograde:
        lines.append(f'c.Autograde.autograde_preprocessors.insert(1, "{_PLUGINS}.SetAside")')
        lines.append(f'c.Autograde.autograde_preprocessors.append("{_PLUGINS}.PutBack")')
    if "plugin_class" not in settings.config.ExportApp:
        lines.append(f'c.ExportApp.plugin_class = "{_PLUGINS}.Export"')
    if not lines:
        return None
    with path.open("ab") as file:
        file.write("\n".join(["", _NOTE, "c = get_config()", *lines, ""]).encode())
    return path
