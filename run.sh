#!/bin/sh
# Sets up .venv if need be, then runs the tests (`test`) or any Layerscope command (`app`, ...).
set -eu
root=$(cd "$(dirname "$0")" && pwd)
venv="$root/.venv"
python="$venv/bin/python"

make_environment() {
    for candidate in python3 python3.13 python3.12 python3.11 python; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            "$candidate" -m venv "$venv"
            return
        fi
    done
    echo "Layerscope needs Python 3.11 or later." >&2
    exit 2
}

prepare() {
    "$venv/bin/python" -m pip --version >/dev/null 2>&1 || make_environment
    wanted=$(cat "$root/requirements.txt" "$root/$1")
    stamp="$venv/installed-$(basename "$1")"
    if [ "$wanted" != "$(cat "$stamp" 2>/dev/null)" ]; then
        echo "Installing $1 into $venv. The first time takes a few minutes." >&2
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check -r "$root/$1" >&2
        echo "$wanted" >"$stamp"
    fi
}

has_chromium() {
    for name in chromium-headless-shell chromium chromium-browser google-chrome; do
        command -v "$name" >/dev/null && return
    done
    return 1
}

if [ "${1:-}" = test ]; then
    shift
    prepare requirements-dev.txt
    if ! has_chromium; then
        "$python" -m playwright install chromium || echo "No Chromium: its tests will skip." >&2
    fi
    # The hosted copy is tested in an environment that has only its own requirements.
    (venv="$root/.venv/cloud" && prepare cloud/requirements.txt)
    cd "$root"
    exec "$python" -m pytest "$@"
fi
prepare requirements.txt
PYTHONPATH="$root${PYTHONPATH:+:$PYTHONPATH}" exec "$python" -P -m core "$@"
