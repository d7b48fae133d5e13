"""run.sh, in a copy of its own, with stand-ins for the interpreters and for pip."""

import shutil
import subprocess
import sys

import pytest

from core.environment import ROOT

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="run.sh needs a POSIX shell")

INTERPRETER = """#!/bin/sh
case "$1 $2" in
"-c "*) exec {real} -S -c "import platform, sys
sys.version_info, platform.system, platform.machine = {version}, '{system}'.strip, '{machine}'.strip
$2" ;;
"-m venv")
    rm -rf "$4"; mkdir -p "$4/bin"; cp "$0" "$4/bin/python"; cp /dev/null "$4/pyvenv.cfg"
    {has_venv} && cp "$0" "$4/bin/pip" ;;
"-m ensurepip") {has_venv} && cp "$0" "${{0%python}}pip" ;;
"-m pip") echo "pip $*"; case "$*" in *"${{PIP_FAILS:-never}}"*) exit 1 ;; esac ;;
*) echo "{version} runs $*" ;;
esac
"""


@pytest.fixture
def clone(tmp_path):
    (clone := tmp_path / "a clone").mkdir()
    (tmp_path / "bin").mkdir()
    (clone / "cloud").mkdir()
    for name in ("run.sh", "requirements.txt", "requirements-dev.txt", "cloud/requirements.txt"):
        shutil.copy(ROOT / name, clone / name)
    for tool in ("basename", "cat", "cp", "dirname", "mkdir", "rm", "rmdir", "uname"):
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))
    return clone


def add_python(clone, name, minor, system="Linux", machine="x86_64", has_venv="true"):
    script = clone.parent / "bin" / name
    facts = {"system": system, "machine": machine, "has_venv": has_venv}
    script.write_text(INTERPRETER.format(real=sys.executable, version=(3, minor), **facts))
    script.chmod(0o755)
    return script


def run(clone, command="app", **variables):
    variables["PATH"] = str(clone.parent / "bin")
    return subprocess.run(
        [clone / "run.sh", command], env=variables, capture_output=True, text=True
    )


@pytest.mark.parametrize(
    "unusable",
    [{"minor": 15}, {"minor": 10}, {"minor": 13, "system": "Darwin"}],
    ids=["too new", "too old", "Intel Mac"],
)
def test_a_python_without_wheels_is_refused_or_passed_over(clone, unusable):
    add_python(clone, "python3", **unusable)
    done = run(clone)
    assert done.returncode == 2 and "Python 3.11 to 3.14" in done.stderr
    assert not (clone / ".venv").exists()
    add_python(clone, "python3.12", 12, "Darwin", "arm64")
    assert run(clone).stdout == "(3, 12) runs -P -m core app\n"


def test_a_python_that_cannot_make_an_environment_leaves_none(clone):
    add_python(clone, "python3", 11, has_venv="false")
    assert "python3-venv" in run(clone).stderr and not (clone / ".venv").exists()
    add_python(clone, "python", 14)
    assert run(clone).stdout.startswith("(3, 14) runs")


def test_an_environment_of_the_wrong_python_is_replaced(clone):
    subprocess.run([add_python(clone, "python3", 15), "-m", "venv", "", clone / ".venv"])
    add_python(clone, "python3.13", 13)
    assert run(clone).stdout.startswith("(3, 13) runs")


def test_an_environment_without_pip_keeps_what_is_installed_in_it(clone):
    subprocess.run([add_python(clone, "python3", 12), "-m", "venv", "", clone / ".venv"])
    (installed := clone / ".venv" / "torch").touch()
    (clone / ".venv" / "bin" / "pip").unlink()
    assert run(clone).stdout.startswith("(3, 12) runs") and installed.exists()


def test_a_folder_that_is_no_environment_is_left_alone(clone):
    add_python(clone, "python3", 11)
    (clone / ".venv").mkdir()
    (own := clone / ".venv" / "notes.txt").touch()
    assert "Move it away" in run(clone).stderr and own.exists()


def test_a_failed_install_removes_a_new_environment_but_not_an_earlier_one(clone):
    add_python(clone, "python3", 11)
    done = run(clone, PIP_FAILS="install")
    assert done.returncode == 2 and "Installing failed" in done.stderr
    assert not (clone / ".venv").exists()
    assert run(clone).returncode == 0
    (clone / "requirements.txt").write_text("another==1")
    assert run(clone, PIP_FAILS="install").returncode == 2 and (clone / ".venv").exists()


@pytest.mark.parametrize("failing", ["requirements-dev.txt", "cloud/requirements.txt"])
def test_the_tests_start_only_once_both_environments_are_installed(clone, failing):
    add_python(clone, "python3", 11)
    failed = run(clone, "test", PIP_FAILS=failing)
    assert failed.returncode == 2 and not failed.stdout and not (clone / ".venv/cloud").exists()
    assert run(clone, "test", CI="true").stdout == "(3, 11) runs -m pytest\n"


def test_pip_shows_its_progress_and_runs_only_once(clone):
    add_python(clone, "python3", 11)
    first, second = run(clone), run(clone)
    assert "pip install" in first.stderr and "--quiet" not in first.stderr
    assert ("CPU-only" in first.stderr) == (sys.platform == "linux")
    assert second.stderr == "" and second.stdout == first.stdout
