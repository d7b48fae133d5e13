import json
import subprocess
import sys
from unittest.mock import patch

import pytest
from typer.testing import CliRunner

from core.cli.main import main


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


def command_json(*arguments):
    finished = run_command(*arguments, "--json")
    assert finished.returncode == 0, finished.stderr
    return json.loads(finished.stdout)
