"""An error names no flag, since a form may show it. A command adds its own."""

import ast

import pytest

from core import LayerscopeError
from core.cli.main import options_of
from core.cli.remedies import with_flags
from core.environment import ROOT
from tests.support.commands import FLAG, run_command
from tests.support.inputs import write

WRITE_COMMANDS = ("core/cli/", "core/gallery/publishing.py", "core/store/archives.py")
"""Their messages are about a command, such as how to export again."""


def _is_a_docstring(node, tree):
    return any(isinstance(one, ast.Expr) and one.value is node for one in ast.walk(tree))


def _flags_in(path):
    tree = ast.parse(path.read_text("utf-8"))
    texts = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
    flagged = (node for node in texts if isinstance(node.value, str) and FLAG.search(node.value))
    return [node.value for node in flagged if not _is_a_docstring(node, tree)]


def test_no_module_that_raises_an_error_writes_a_flag():
    """A message may be built anywhere in its module, so all of the module's text is searched."""
    found = {
        (name, text)
        for path in (*ROOT.glob("core/**/*.py"), *ROOT.glob("pages/widgets/inputs/*.py"))
        if not (name := path.relative_to(ROOT).as_posix()).startswith(WRITE_COMMANDS)
        and "Error(" in path.read_text("utf-8")
        for text in _flags_in(path)
        if text != " --recompute"  # It ends a stored result's own command.
    }
    assert not found


@pytest.mark.parametrize(
    ("command", "remedy", "advice"),
    [
        ("rank", {"sample": 50}, " Try --sample 50."),
        ("rank", {"models": ["NAME"]}, " Try --model NAME."),
        ("rank", {"columns": {"text": "My text"}}, " Try --column 'text=My text'."),
        ("prune", {"test_columns": {"label": "A"}}, " Try --test-column label=A."),
        ("prune", {"repair": False, "test": None}, " Try --no-repair, or leaving out --test."),
        ("prune", {"task": "labels"}, ""),
        ("save-model", {"drop": 2}, " Try --drop 2."),
    ],
)
def test_a_remedy_is_written_as_flags_that_the_command_has(command, remedy, advice):
    assert with_flags(LayerscopeError("No.", **remedy), options_of(command)) == f"No.{advice}"


def test_a_remedy_reaches_the_terminal(tmp_path):
    done = run_command("sweep", write(tmp_path, {"a.de": "ja", "a.en": "yes"}))
    assert done.returncode == 2 and "languages. Try --pairs de-en." in done.stderr
