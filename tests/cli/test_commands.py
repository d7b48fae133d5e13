import json

import numpy as np
import pytest

import core
from tests.support.commands import run_command
from tests.support.helpers import result_id, run_cli, write_table


def imported(done):
    lines = [line for line in done.stderr.splitlines() if line.startswith("import time")]
    return {line.rpartition("|")[2].strip() for line in lines}


def test_layers_prints_json_and_loads_no_model_the_second_time(tiny, table, rows, quick_kmeans):
    write_table(table, [*rows, {"word": "lobes", "context": "Not here."}])
    command = ("layers", table, "--model", tiny("bert"))
    first = run_command(*command, "--json")
    found = json.loads(first.stdout)
    assert found["layers"] == [1, 2, 3] and len(found["words"]) == 40 and len(found["nmi"]) == 3
    assert np.shape(found["rv"]) == np.shape(found["spearman"]) == (3, 3)
    assert [list(item) for item in found["skipped"]] == [["row", "reason"]]
    assert 'Skipped row 42: "lobes"' in first.stderr

    again = run_cli(*command, "--json", PYTHONPROFILEIMPORTTIME="1")
    assert again.stdout == first.stdout
    assert "numpy" in imported(again)
    assert not {"torch", "transformers", "streamlit"} & imported(again)
    repooled = run_cli(*command, "--pooling", "first", PYTHONPROFILEIMPORTTIME="1")
    assert "nearest neighbours" in repooled.stdout and "torch" not in imported(repooled)

    listed = json.loads(run_command("list", "--json").stdout)["results"]
    assert {"id": found["id"], "study": "layers", "title": "tiny-bert on words.csv"} in listed
    assert "bert-base-cased on wordnet4" in run_command("list").stdout


@pytest.mark.parametrize(
    ("arguments", "variables", "phrase"),
    [
        (["layers", "absent.csv", "--model", "x"], {}, '"absent.csv": there is no such file'),
        (["layers", "starter", "--model", "x", "--pooling", "max"], {}, "mean, first, last"),
        (["layers", "wordnet4", "--model", "x"], {}, "wordnet.zip is missing"),
        (["layers", "starter", "--model", "x"], {"LAYERSCOPE_READ_ONLY": "1"}, "read-only"),
        (["layers", "starter"], {}, "--model"),
    ],
)
def test_bad_input_exits_2_without_a_traceback(arguments, variables, phrase, tmp_path):
    done = run_command(*arguments, "--json", **variables, HOME=str(tmp_path))
    assert (done.returncode, done.stdout) == (2, "")
    assert phrase in done.stderr and "Traceback" not in done.stderr


def test_no_commands_summary_is_cut_off():
    assert "..." not in run_command("--help").stdout.partition("Commands:")[2]


def test_the_version_is_printed():
    assert run_command("--version").stdout == f"{core.__version__}\n"


def test_a_failed_write_exits_2_and_names_the_cause(table):
    done = run_command("export", result_id("bert-base-cased on starter"), "--to", table / "out")
    assert done.returncode == 2 and "each part of the path is a folder" in done.stderr
