"""Layerscope as pip installs it, outside the checkout. Its libraries are not installed again."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from core.environment import ROOT
from tests.support.browser import visit
from tests.support.inputs import write
from tests.support.servers import serving
from tests.support.subcorpora import iramuteq

pytestmark = pytest.mark.browser
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation")


def run(*command, **options):
    return subprocess.check_output(list(map(str, command)), text=True, **options)


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def repository(tmp_path):
    """A git repository whose one commit holds the files of the working tree."""
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    copy = tmp_path / "repository"
    for name in run("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    settings = ("user.name=test", "user.email=test@localhost", "core.compression=0")
    git = ("git", *(word for setting in settings for word in ("-c", setting)))
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "A copy"]):
        run(*git, *step, cwd=copy)
    return copy


def test_a_wheel_built_from_a_git_url_installs_a_working_app(
    repository, chromium, tiny, table, tmp_path
):
    pip, installed = (sys.executable, "-m", "pip"), tmp_path / "installed"
    run(*pip, "wheel", *OFFLINE, "--wheel-dir", tmp_path, f"git+{repository.as_uri()}")
    run(*pip, "install", *OFFLINE, "--no-compile", "--target", installed, *tmp_path.glob("*.whl"))
    parts = ("app.py", "py.typed", ".streamlit", "core", "pages", "cache", "data")
    wanted = {name for name in files_in(repository) if name.parts[0] in parts}
    assert files_in(installed / "layerscope") == wanted
    shutil.rmtree(repository)

    variables = {"PYTHONPATH": str(installed)}
    command = installed / "bin" / "layerscope"
    arguments = ("layers", table, "--model", tiny("bert"), "--json")
    found = json.loads(run(command, *arguments, cwd=tmp_path, env=os.environ | variables))

    def layerscope(*words):
        return json.loads(run(command, *words, "--json", cwd=tmp_path, env=os.environ | variables))

    corpus = write(tmp_path, {"a.txt": iramuteq()}) / "a.txt"
    parts = layerscope("attention", corpus, "--by", "kind", "--counts-only")
    assert set(parts["specificity"]) == {"money", "rivers"}
    with (
        serving([command, "app", "--port"], tmp_path, cwd=tmp_path, **variables) as server,
        visit(chromium, server.address) as tab,
    ):
        tab.open("layers-heatmaps")
        assert tab.parameters["result"] == found["id"]
        tab.jump("")
        tab.assert_whole_screen(7)
