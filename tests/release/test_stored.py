"""Results, zips and gallery ids from the release still open, and give the same answers."""

import pytest

from core import charts, import_result, list_results, open_result, tables
from tests.release.observing import FIXTURES, exported_names, method_answers, table_data
from tests.release.recorded import CASES, INTERFACE, ROUNDING, assert_same

KINDS = ["layers", "comparison", "attention", "pretrained", "counted", "depth", "inside"]
# Table columns that hold phrases written for the reader, which may be reworded.
PHRASES = {"finding"}
# Those that follow the default tree, or a choice that now leaves out models that failed to train.
DEFAULTS = {"group", "group_mean", "within_budget", "on_front"}
# Tables of the two models that are compared until others are chosen, which follow that choice too.
DEFAULT_RIVALS = {"curves-en-de", "difference-en-de"}


@pytest.mark.parametrize("name", KINDS)
def test_a_stored_result_opens_whole(name, stored_results, tmp_path):
    case, expected = CASES[name], CASES[name]["stored"]
    result = open_result(case["id"])
    assert (result.id, result.title) == (case["id"], expected["title"])
    assert_same(result.to_json(), case["json"], ROUNDING)
    assert_same(method_answers(result), case["methods"], ROUNDING)
    found = {name: table_data(table) for name, table in tables(result).items()}
    assert_same(found, expected["tables"], ROUNDING, PHRASES | DEFAULTS | DEFAULT_RIVALS)
    for table in DEFAULT_RIVALS & set(found):
        assert found[table]["columns"] == expected["tables"][table]["columns"]
    assert set(charts(result.id)) >= set(expected["charts"])
    assert set(exported_names(result, tmp_path / "export")) >= set(expected["files"])


def test_the_zip_imports():
    case = CASES["attention"]
    assert case["id"] not in list_results()["id"].tolist()
    assert import_result(FIXTURES / f"{case['id']}.zip").id == case["id"]
    result = open_result(case["id"])
    assert result.title == case["stored"]["title"]
    assert_same(result.to_json(), case["json"], ROUNDING)


def test_every_gallery_id_opens_itself_or_its_successor():
    listed = list_results().set_index("id")
    for entry in INTERFACE["gallery"]:
        result = open_result(entry["id"])
        assert listed.loc[result.to_json()["id"], "study"] == entry["study"]
        assert entry["id"] in (result.id, *result.manifest.get("succeeds", ()))
