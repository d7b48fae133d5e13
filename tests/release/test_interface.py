"""The commands, flags, Python names and links of the release's docs/interface.md still work."""

from pathlib import Path

import pytest

import core
from core.studies.flags import CommaList
from core.studies.layers.settings import PooledSettings
from core.studies.registry import STUDIES
from tests.release.observing import FIXTURES, Screen, command_json, flags_of, run_command, signature
from tests.release.recorded import CASES, INTERFACE, STORED

ATTENTION = CASES["attention"]["id"]
SUCCESSORS = {"counted-934843a71c7b": "counted-1ef6b9b87c99"}


@pytest.mark.parametrize("command", INTERFACE["flags"])
def test_a_command_keeps_its_flags(command):
    assert set(flags_of(command)) >= set(INTERFACE["flags"][command])


def meanings(function, defaults):
    """A function's defaults, each in one spelling: "post" and ["post"] mean the same.

    For words, the only unit that the release had, no pooling means the mean.
    """
    if "pooling" in defaults:
        defaults = defaults | {"pooling": PooledSettings("a", pooling=defaults["pooling"]).pooling}
    studies = [study for study in STUDIES.values() if study.function_name == function]
    flags = studies[0].settings.flags() if studies else {}
    return {
        key: flags[key].parse(key, value) if isinstance(flags.get(key), CommaList) else value
        for key, value in defaults.items()
    }


@pytest.mark.parametrize("name", INTERFACE["functions"])
def test_a_function_keeps_its_parameters(name):
    found, expected = signature(getattr(core, name)), INTERFACE["functions"][name]
    assert found["positional"][: len(expected["positional"])] == expected["positional"]
    assert meanings(name, found["defaults"]).items() >= meanings(name, expected["defaults"]).items()
    added = found["defaults"].keys() - expected["defaults"].keys()
    assert [key for key in added if found["defaults"][key] == "(required)"] == []


def test_bad_input_raises_in_python_and_exits_with_2(capsys):
    with pytest.raises(core.LayerscopeError, match=r"missing\.csv"):
        core.analyse_layers("missing.csv", "inputs/bert")
    assert run_command("layers", "missing.csv", "--model", "inputs/bert") == (2, "")
    assert "missing.csv" in capsys.readouterr().err


def test_list_gives_ids_studies_and_titles(stored_results):
    listed = command_json("list")["results"]
    assert listed == core.list_results().to_dict("records")
    by_id = {row["id"]: (row["study"], row["title"]) for row in listed}
    for case in (CASES[name] for name in STORED):
        assert by_id[case["id"]] == (case["id"].partition("-")[0], case["stored"]["title"])


def test_import_and_export_give_their_json(tmp_path):
    imported = command_json("import", FIXTURES / f"{ATTENTION}.zip")
    title = CASES["attention"]["stored"]["title"]
    assert imported.items() >= {"id": ATTENTION, "study": "attention", "title": title}.items()
    exported = command_json("export", ATTENTION, "--to", tmp_path / "export", "--zip")
    assert exported["id"] == ATTENTION
    assert [Path(file) for file in exported["files"]] == [tmp_path / "export" / f"{ATTENTION}.zip"]


def test_gallery_copies_results(stored_results, tmp_path):
    ids = sorted(CASES[name]["id"] for name in STORED)
    assert sorted(core.make_gallery(tmp_path / "all")) == ids
    assert sorted(path.parent.name for path in tmp_path.glob("all/*/manifest.json")) == ids
    copied = command_json("gallery", ATTENTION, "--to", tmp_path / "one", "--with-text")
    assert copied["ids"] == [ATTENTION]
    assert (tmp_path / "one" / ATTENTION / "text.npz").exists()
    assert not (tmp_path / "all" / ATTENTION / "text.npz").exists()


@pytest.mark.parametrize("link", INTERFACE["links"], ids=lambda link: link["path"])
def test_a_link_restores_its_view(link, stored_results):
    path, query = link["path"], link["query"]
    screen = Screen(path, query)
    assert screen.errors == []
    assert screen.titles
    assert screen.has_chart or not link["has_chart"]
    for name, effect in link["effects"].items():
        wanted = SUCCESSORS.get(query[name], query[name]) if name == "result" else query[name]
        assert screen.address.get(name) == wanted
        if effect == "widget":
            assert wanted in screen.choices, f"no widget shows {name}"
        elif effect == "content":
            without = Screen(path, {other: query[other] for other in query if other != name})
            assert without.content != screen.content, f"{name} changes nothing"
