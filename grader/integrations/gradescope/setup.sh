#!/usr/bin/env bash
# Installs mlkata under the Python that the instructor grades with, whatever the system's own is.
set -euo pipefail
cd "$(dirname "$0")"
[ ! -d source ] || cd source
venv="$(dirname "$PWD")/venv"

apt_install() {
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "$@"
}

if ! python@PYTHON@ -m venv --clear "$venv"; then
    echo "Fetching Python @PYTHON@ with uv."
    python3 -m pip --version || apt_install python3-pip ca-certificates
    python3 -m pip install --upgrade --target "$venv-uv" uv
    rm -rf "$venv"
    "$venv-uv/bin/uv" venv --seed --python @PYTHON@ "$venv"
fi
"$venv/bin/python" -m pip install --no-cache-dir -r requirements.txt
"$venv/bin/python" -c "import pyseccomp" || apt_install libseccomp2
