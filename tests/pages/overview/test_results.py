import zipfile

from core import analyse_layers, list_results
from tests.support.helpers import result_id


def test_a_result_is_renamed_exported_deleted_and_imported_again(owner, tiny, table, tmp_path):
    identifier = analyse_layers(table, tiny("bert")).id
    owner.open("results")
    owner.widget("Name").set_value("Mine")
    owner.press("Rename")
    assert result_id("Mine") == identifier
    archive = tmp_path / "mine.zip"
    archive.write_bytes(owner.download(".zip"))
    assert f"{identifier}/manifest.json" in zipfile.ZipFile(archive).namelist()

    owner.press("Delete…")
    owner.press("Keep it")
    assert not owner.widgets("Delete it") and result_id("Mine") == identifier
    owner.press("Delete…")
    owner.press("Delete it")
    assert "Deleted: Mine" in owner.text
    assert identifier not in list_results()["id"].tolist()

    (cut := tmp_path / "cut.zip").write_bytes(archive.read_bytes()[:-200])
    owner.upload(cut)
    assert "cut.zip is not a complete zip" in owner.texts("error")[0]
    owner.upload(archive)
    assert "Imported: Mine" in owner.text
    owner.press("Open")
    assert owner.parameters["result"] == identifier and "CKA" in owner.lead
    owner.assert_whole_screen(2)


def test_a_visitor_sees_what_was_not_computed_and_cannot_change_results(visitor):
    visitor.open("results?study=depth")
    assert "albert/albert-large-v2" in visitor.text
    assert not visitor.test.file_uploader and not visitor.test.form_submit_button
    assert [button.label for button in visitor.test.button] == ["Open"]
