"""A form is as the user left it when they come back."""

import shutil

import pytest

from core.jobs import records
from pages.widgets.page.screens import SCREENS
from tests.support.inputs import write
from tests.support.subcorpora import iramuteq

FIELDS = (
    *("text_input", "text_area", "number_input", "checkbox"),
    *("selectbox", "multiselect", "radio", "segmented_control", "pills"),
)


def leave_and_return(session, path):
    session.go("results")
    session.go("")
    session.open(session.links(path, session.test.main)[0])


def values(session):
    fields = (one for kind in FIELDS for one in getattr(session.test.main, kind))
    return [(one.label, one.value) for one in fields]


@pytest.mark.parametrize("path", [screen.path for screen in SCREENS if screen.is_form])
def test_what_was_typed_is_kept(owner, path):
    owner.open(path)
    owner.test.segmented_control[0].set_value("Path")
    owner.run()
    for field in (*owner.test.text_input, *owner.test.text_area):
        field.set_value("typed")
    for field in owner.test.number_input:
        field.set_value(int(field.min) + 1)
    owner.run()
    filled = values(owner)
    assert ("Path on this machine", "typed") in filled
    leave_and_return(owner, path)
    assert values(owner) == filled


def test_an_upload_and_the_choices_about_it_still_start_a_job(owner, tmp_path):
    owner.open_form("attention-new", write(tmp_path, {"a.txt": iramuteq()}) / "a.txt")
    choices = {"Model": "Counts only", "Language": "en", "Fold case": True, "keep": "content"}
    for name, value in (choices | {"Compare parts by": "kind"}).items():
        owner.set(name, value)
    leave_and_return(owner, "attention-new")
    assert "earlier upload: a.txt" in owner.text
    owner.press("Start")
    asked = records.list_jobs()[0].request["arguments"]
    assert asked["corpus"][0].endswith("a.txt") and asked["counts_only"] and asked["fold_case"]
    assert (asked["by"], asked["language"]) == ("kind", "en") and asked["content_words"]


def test_a_language_belongs_to_its_corpus_and_a_changed_setting_is_named(owner, tmp_path):
    write(tmp_path, {"a.txt": iramuteq(), "b.txt": iramuteq() + " more"})
    owner.open_form("attention-new", tmp_path / "a.txt")
    owner.set("Language", "fr")
    assert "Changed settings" not in owner.text
    owner.set("Seed", 3)
    owner.upload(tmp_path / "b.txt")
    assert owner.widget("Language").value is None and "Seed: 3" in owner.text
    owner.upload(tmp_path / "a.txt")
    assert owner.widget("Language").value == "fr"


@pytest.mark.parametrize("how", ["its button", "the box", "cleaning"])
def test_an_upload_that_is_removed_is_not_used(owner, table, home, how):
    owner.open_form("layers-new", table)
    if how == "the box":
        owner.test.file_uploader[0].set_value(None)
    else:
        leave_and_return(owner, "layers-new")
        assert "Read: 40 rows" in owner.text
        if how == "cleaning":
            shutil.rmtree(home / "uploads")
        else:
            owner.widget("Remove").set_value(True)
    owner.run()
    assert "earlier upload" not in owner.text and owner.widget("Start").disabled
