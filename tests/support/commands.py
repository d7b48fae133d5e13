import json
import re
import subprocess
import sys
from contextlib import contextmanager
from unittest.mock import patch

import pytest
from typer.testing import CliRunner

from core import LayerscopeError
from core.cli.main import main, options_of
from core.cli.remedies import with_flags

FLAG = re.compile(r"(?<![\w-])--[a-z]")


def run_command(*arguments, **variables):
    """Run `layerscope ARGUMENTS` in this process. `helpers.run_cli` starts a real one."""
    words = ["layerscope", *map(str, arguments)]
    with CliRunner().isolation(env=variables) as streams, patch.object(sys, "argv", words):
        with pytest.raises(SystemExit) as ended:
            main()
        sys.stdout.flush()
        sys.stderr.flush()
        stdout, stderr = (stream.getvalue().decode() for stream in streams[:2])
    return subprocess.CompletedProcess(words, ended.value.code, stdout, stderr)


@contextmanager
def refused_by(command, match, kind=LayerscopeError):
    """Expect an error that names no flag, and that matches once this command has added its own."""
    with pytest.raises(kind) as raised:
        yield raised
    assert not FLAG.search(str(raised.value))
    printed = with_flags(raised.value, options_of(command))
    assert re.search(match, printed), printed


def command_json(*arguments):
    finished = run_command(*arguments, "--json")
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)
