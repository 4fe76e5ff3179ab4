"""conda-forge's Python for Windows, under Wine. It runs the code of this checkout."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.programs import ROOT

PYTHON = "3.11"
WINDOWS = {"sys_platform": "win32"}
CONDA_PACKAGES = [f"python={PYTHON}", "numpy>=2", "libblas=*=*mkl"]
REGISTRY = {
    # Wine's own C library lacks functions that numpy calls. conda brings Microsoft's.
    r"HKCU\Software\Wine\DllOverrides": ("ucrtbase", "native,builtin"),
    r"HKCU\Software\Wine": ("Version", "win10"),
    r"HKLM\Software\Wine\Drives": ("h:", "network"),
}


def requirements():
    """The project's own, by name. pip would read their markers as Linux does."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    wanted = {
        item.name: f"{item.name}{item.specifier}"
        for item in map(Requirement, project["dependencies"])
        if not item.marker or item.marker.evaluate(WINDOWS)
    }
    return wanted | {"colorama": "colorama"}  # click's and pytest's, on Windows only


def pip(*args):
    target = ["--platform", "win_amd64", "--python-version", PYTHON, "--only-binary", ":all:"]
    subprocess.run([sys.executable, "-m", "pip", *args, "-q", *target], check=True)


def installed_python():
    """It holds nothing of the project, so all checkouts share it."""
    key = hashlib.sha256(repr([CONDA_PACKAGES, requirements()]).encode()).hexdigest()[:12]
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    home = cache / "mlkata-wine" / key
    if not (home / "complete").exists():
        shutil.rmtree(home, ignore_errors=True)
        conda = ["micromamba", "create", "-qy", "-p", home, "--platform", "win-64"]
        conda += ["--override-channels", "-c", "conda-forge", *CONDA_PACKAGES]
        subprocess.run(conda, env=os.environ | {"CONDA_OVERRIDE_WIN": "10"}, check=True)
        wanted = requirements()
        pip("download", "--dest", home / "wheels", "hatchling", *wanted.values())
        del wanted["numpy"]
        wanted["watchfiles"] = "watchfiles==0.21.0"  # later ones call a library that Wine 8 lacks
        pip("install", "--target", home / "Lib/site-packages", *wanted.values())
        (home / "complete").touch()
    return home


def on_z(path):
    """Wine shows the whole of Linux as drive Z."""
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    def __init__(self, folder, python):
        self.c, self.h = folder / "wine/drive_c", folder / "share"
        self.python = on_z(python / "python.exe")
        self.environment = {
            **{name: os.environ[name] for name in ("PATH", "HOME")},
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(folder / "wine"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=",  # or it offers to download .NET and a browser
            # As `conda activate` sets it.
            "WINEPATH": ";".join(map(on_z, [python, python / "Library/bin", self.c / "bin"])),
            "PYTHONPATH": on_z(ROOT),
            "PIP_NO_INDEX": "1",
            "PIP_FIND_LINKS": on_z(python / "wheels"),
        }

    def run(self, *command, cwd=None, input=""):
        done = subprocess.run(
            ["wine", *map(str, command)],
            cwd=cwd or self.c,
            env=self.environment,
            input=input,
            capture_output=True,
            encoding="cp1252",
            timeout=900,
        )
        # Wine's own remark when the drives are listed.
        done.stderr = re.sub(r"wine: Read access denied for device .*\n", "", done.stderr)
        return done

    def mlkata(self, *args, **options):
        return self.run("python", "-P", "-m", "grader", *args, **options)

    def cmd(self, *lines, **options):
        """Runs lines in cmd.exe, which can start in a folder under any of its names."""
        (self.c / "lines.bat").write_text("\n".join(["@echo off", *lines, ""]), newline="\r\n")
        return self.run("cmd", "/c", r"C:\lines.bat", **options)

    def server(self, option):
        subprocess.run(["wineserver", option], env=self.environment)


@pytest.fixture(scope="session")
def windows(tmp_path_factory):
    """H: is a network drive, and M: is another name for C:\\mapped."""
    if missing := [name for name in ("wine", "micromamba") if not shutil.which(name)]:
        pytest.fail(f"Install {' and '.join(missing)}: see CONTRIBUTING.md.")
    system = Windows(tmp_path_factory.mktemp("windows"), installed_python())
    try:
        for key, (name, value) in REGISTRY.items():
            system.run("reg", "add", key, "/v", name, "/d", value, "/f", cwd="/").check_returncode()
        for letter, folder in {"h:": system.h, "m:": system.c / "mapped"}.items():
            folder.mkdir()
            (system.c.parent / "dosdevices" / letter).symlink_to(folder)
        (system.c / "bin").mkdir()
        (system.c / "bin/mlkata.bat").write_text("@python -P -m grader %*")
        system.server("-w")  # drives are read as it starts
        system.server("-p")
        # Wine's services start with the first program, and would hold its pipes open for good.
        subprocess.run(["wine", "wineboot"], env=system.environment, check=True)
        yield system
    finally:
        system.server("-k")
