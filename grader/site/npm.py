"""Downloads a package from the registry that npm would use, with no need for npm itself."""

import http.client
import os
import re
import shutil
import ssl
import subprocess
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

from grader.errors import InputError


def download(name: str, version: str) -> bytes:
    settings = _settings()
    registry = (settings.get("registry") or _other_registry()).rstrip("/")
    url = f"{registry}/{name}/-/{name}-{version}.tgz"
    try:
        request = urllib.request.Request(url)
        if authorization := _authorization(url, settings):
            request.add_unredirected_header("Authorization", authorization)
        context = ssl.create_default_context(cafile=settings.get("cafile") or None)
        with urllib.request.urlopen(request, timeout=60, context=context) as response:
            return bytes(response.read())
    except (OSError, ValueError, http.client.HTTPException) as error:
        host = re.sub(r"//[^/]*@", "//", registry)
        raise InputError(
            f"{name} {version} cannot be downloaded from {host}: "
            f"{getattr(error, 'reason', None) or type(error).__name__}. The first build needs the "
            "network. Go online, or set npm_config_registry to a registry that you can reach."
        ) from None


def _other_registry() -> str:
    """Corepack's registry, or else the default of an installed npm."""
    if registry := os.environ.get("COREPACK_NPM_REGISTRY"):
        return registry
    if npm := shutil.which("npm"):
        done = subprocess.run([npm, "config", "get", "registry"], capture_output=True, text=True)
        if done.returncode == 0:
            return done.stdout.strip()
    raise InputError(
        "Pyodide comes from an npm registry, and none is configured. Set npm_config_registry to "
        "the address of npm's public registry, or of your mirror. Node is not needed."
    )


def _settings() -> dict[str, str]:
    """npm's settings. The environment overrides the project, then the user, then the system."""
    prefix = "npm_config_"
    variables = {key.lower(): value for key, value in os.environ.items()}
    own = {x.removeprefix(prefix): value for x, value in variables.items() if x.startswith(prefix)}
    user = own.get("userconfig") or Path.home() / ".npmrc"
    settings: dict[str, str] = {}
    for path in map(Path, filter(None, [own.get("globalconfig"), user, ".npmrc"])):
        text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
        for key, value in re.findall(r"(?m)^\s*([^#;\s=]+)[ \t]*=[ \t]*(\S.*?)\s*$", text):
            settings[key] = os.path.expandvars(value.strip("\"'"))
    return settings | {key: value for key, value in own.items() if value}


def _authorization(url: str, settings: dict[str, str]) -> str | None:
    """The header for the URL, if npm's settings have a secret under a prefix of it."""
    address = url.removeprefix(f"{urlsplit(url).scheme}:")
    for key, value in settings.items():
        scope, _, name = key.rpartition(":")
        scheme = {"_authToken": "Bearer", "_auth": "Basic"}.get(name)
        if scheme and scope and address.startswith(f"{scope.rstrip('/')}/"):
            return f"{scheme} {value}"
    return None
