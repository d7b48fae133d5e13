"""What a new study gets from `Study`, `Settings` and `Run`, tried on a toy one."""

import json
import runpy
import sys

import pytest
from typer.testing import CliRunner

import core
from core.cli import studies
from core.environment import ROOT
from core.gallery.publishing import for_visitors
from core.jobs import records, worker
from core.studies.base import Study
from core.studies.registry import STUDIES
from core.studies.result import Public

TOY = Study("toy", "toy", "layers", "letters")


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    """Make tests/support/toy one of the studies' folders, and give it its line in the registry."""
    folders = [*core.studies.__path__, str(ROOT / "tests" / "support")]
    monkeypatch.setattr(core.studies, "__path__", folders)
    monkeypatch.setitem(STUDIES, "toy", TOY)


def count_letters(word, **settings):
    return TOY.function(word=word, **settings)


def stages_of(word, **settings):
    stages = []
    count_letters(word, **settings, progress=lambda stage, *_: stages.append(stage))
    return stages


def test_a_run_is_stored_with_its_title_settings_and_command():
    result = count_letters("Banana's", top=2, lower_case=False, device="cpu")
    assert result.to_json()["counts"] == {"a": 3, "n": 2}
    assert result.title == "Letters of Banana's, top 2, with capitals"
    assert result.manifest["settings"] == {"top": 2, "lower_case": False}
    assert result.manifest["command"].endswith(" --top 2 --no-lower-case")
    assert core.list_results().iloc[0].tolist() == [result.id, "toy", result.title]
    assert core.open_result(result.id).settings == TOY.settings("Banana's", top=2, lower_case=False)


def test_a_result_is_reused_unless_the_method_differs_or_recompute_is_asked():
    assert stages_of("banana") == ["Counting"]
    assert stages_of("banana") == stages_of("banana", device="cpu") == []
    assert stages_of("banana", top=1) == stages_of("banana", recompute=True) == ["Counting"]


@pytest.mark.parametrize("fault", ["pending", "outdated"])
def test_a_result_saved_part_way_or_outdated_is_not_reused(monkeypatch, fault):
    monkeypatch.setattr(f"core.store.stored.StoredResult.{fault}", True)
    assert stages_of("banana") == stages_of("banana") == ["Counting"]


def test_the_study_is_exported_with_its_methods_and_references(tmp_path):
    core.export_result(count_letters("banana", top=2), tmp_path / "out")
    assert "We kept the 2 commonest letters (Lafon, 1980)." in (
        tmp_path / "out/methods.txt"
    ).read_text("utf-8")
    assert (tmp_path / "out/references.bib").read_text("utf-8").count("@") == 1


def test_a_read_only_copy_runs_nothing(monkeypatch, home):
    monkeypatch.setenv("LAYERSCOPE_READ_ONLY", "1")
    with pytest.raises(core.LayerscopeError, match="cannot run an analysis"):
        count_letters("banana")
    assert not home.exists()


def test_the_study_gets_a_command(monkeypatch):
    monkeypatch.delitem(sys.modules, studies.__name__)
    commands = runpy.run_module(studies.__name__)["cli"]

    def printed(*arguments):
        return CliRunner().invoke(commands, ["letters", *arguments]).stdout

    assert json.loads(printed("Anna", "--top", "1", "--json"))["counts"] == {"a": 2}
    assert json.loads(printed("Anna", "--top=1", "--no-lower-case", "--json"))["counts"] == {"n": 2}
    assert "It has 4 letters." in printed("Anna")
    assert all(text in printed("--help") for text in ("Count the letters", "Letters to keep."))


def test_the_study_runs_as_a_job(tmp_path):
    request = {"study": "toy", "arguments": {"word": "banana", "top": 1}}
    (tmp_path / records.REQUEST).write_text(json.dumps(request))
    worker.work(tmp_path)
    assert core.open_result(records.read_job(tmp_path).result_id).to_json()["counts"] == {"a": 3}


def test_its_result_is_exported_and_imported(tmp_path, monkeypatch):
    result = count_letters("banana")
    files = core.export_result(result, tmp_path / "out")
    assert [file.name for file in files] == [
        "counts.csv",
        "methods.txt",
        "references.bib",
        "report.html",
    ]
    (archive,) = core.export_result(result, tmp_path, as_zip=True)
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "another-home"))
    assert core.import_result(archive).to_json() == result.to_json()


def test_a_result_of_an_unknown_study_asks_for_an_update(monkeypatch):
    result = count_letters("banana")
    monkeypatch.delitem(STUDIES, "toy")
    with pytest.raises(core.LayerscopeError, match="Update Layerscope"):
        core.open_result(result.id)


def test_a_study_must_belong_to_a_section_of_the_app():
    with pytest.raises(ValueError, match="one of layers, attention, depth"):
        Study("toy", "toy", "toys", "letters")


def test_a_study_that_names_nothing_as_public_is_never_published(tmp_path):
    result = count_letters("banana")
    assert core.make_gallery(tmp_path / "site", with_text=True) == []
    assert not (tmp_path / "site").exists() and for_visitors([result.stored]) == ([], [])


def test_a_file_column_or_fact_that_its_study_does_not_name_stays_home(monkeypatch):
    stored = count_letters("banana").stored.with_file("new.npz", {})
    public = Public("", {"counts.parquet": "count"})
    monkeypatch.setattr(TOY.result, "public", lambda self, with_text: public)
    (copy,), _ = for_visitors([stored])
    assert copy.table("counts.parquet").to_dict("list") == {"count": [3, 2, 1]}
    assert "length" in stored.manifest and "length" not in copy.manifest
    with pytest.raises(core.LayerscopeError, match="is missing"):
        copy.read("new.npz")
