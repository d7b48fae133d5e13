#!/bin/sh
# Sets up .venv if need be, then runs the tests (`test`) or any Layerscope command (`app`, ...).
set -eu
root=$(cd "$(dirname "$0")" && pwd)
venv="$root/.venv"
python="$venv/bin/python"

platforms="Python 3.11 to 3.14, on Linux with glibc 2.28+, or on Apple silicon with macOS 14+"

# Whether the pinned versions have wheels for this interpreter.
has_wheels() {
    "$1" -c '
import platform, sys
is_intel_mac = platform.system() == "Darwin" and platform.machine() != "arm64"
sys.exit(is_intel_mac or not (3, 11) <= sys.version_info[:2] <= (3, 14))' 2>/dev/null
}

# An environment made by another tool, such as uv, may lack pip. It is given one, and kept.
has_pip() {
    [ -x "$venv/bin/pip" ] || "$venv/bin/python" -m ensurepip --default-pip >/dev/null 2>&1
}

make_environment() {
    if [ -e "$venv" ] && [ ! -f "$venv/pyvenv.cfg" ] && ! rmdir "$venv" 2>/dev/null; then
        echo "$venv is not a virtual environment. Move it away, and run this again." >&2
        exit 2
    fi
    problem="Layerscope needs $platforms. No such Python was found."
    for candidate in python3 python3.14 python3.13 python3.12 python3.11 python; do
        has_wheels "$candidate" || continue
        echo "Making a new $venv with $candidate." >&2
        "$candidate" -m venv --clear "$venv" >&2 && return
        rm -rf "$venv"
        problem="$candidate cannot make a virtual environment. On Debian, install python3-venv."
    done
    echo "$problem" >&2
    exit 2
}

find_or_make_environment() {
    is_new=false
    if ! has_wheels "$venv/bin/python" || ! has_pip; then
        make_environment
        is_new=true
    fi
}

install_requirements() {
    wanted=$(cat "$root/requirements.txt" "$root/$1")
    stamp="$venv/installed-$(basename "$1")"
    [ "$wanted" != "$(cat "$stamp" 2>/dev/null)" ] || return 0
    echo "Installing $1 into $venv. The first time takes a few minutes." >&2
    if $is_new && [ "$venv" = "$root/.venv" ] && [ "$(uname)" = Linux ]; then
        echo "By default torch brings several GB of CUDA. docs/start.md has the CPU-only route." >&2
    fi
    if ! "$venv/bin/python" -m pip install --disable-pip-version-check -r "$root/$1" >&2; then
        wait
        if $is_new; then rm -rf "$venv"; fi
        echo "Installing failed; pip says why above. Layerscope needs $platforms." >&2
        exit 2
    fi
    echo "$wanted" >"$stamp"
}

has_chromium() {
    for name in chromium-headless-shell chromium chromium-browser google-chrome; do
        command -v "$name" >/dev/null && return
    done
    return 1
}

find_or_make_environment
if [ "${1:-}" = test ]; then
    shift
    # The hosted copy is tested in an environment that has only its own requirements.
    (
        venv="$root/.venv/cloud"
        find_or_make_environment
        install_requirements cloud/requirements.txt
    ) &
    install_requirements requirements-dev.txt
    wait $!
    # CI installs the system's Chromium.
    if [ -z "${CI:-}" ] && ! has_chromium; then
        "$python" -m playwright install chromium || echo "No Chromium: its tests will skip." >&2
    fi
    cd "$root"
    exec "$python" -m pytest "$@"
fi
install_requirements requirements.txt
PYTHONPATH="$root${PYTHONPATH:+:$PYTHONPATH}" exec "$python" -P -m core "$@"
