"""A form is as the user left it when they come back, and cannot start beside an error."""

import shutil

import pytest

from core.jobs import records
from pages.widgets.inputs import models
from pages.widgets.page.screens import SCREENS
from tests.support.commands import FLAG
from tests.support.inputs import write
from tests.support.sessions import Session
from tests.support.subcorpora import iramuteq

FORMS = [screen.path for screen in SCREENS if screen.is_form]
PATH = "A file or a folder. Press Enter to read it"
FIELDS = (
    *("text_input", "text_area", "number_input", "checkbox"),
    *("selectbox", "multiselect", "radio", "segmented_control", "pills"),
)


def leave_and_return(session, path):
    session.go("results")
    session.go("")
    session.open(session.links(path, session.test.main)[0])


def reloaded(path):
    """A reload starts a new session."""
    session = Session()
    session.open(path)
    return session


def model_box(session):
    return next(box for box in session.test.text_input if "model" in box.label.lower())


def values(session):
    fields = (one for kind in FIELDS for one in getattr(session.test.main, kind))
    return [(one.label, one.value) for one in fields]


@pytest.mark.parametrize("path", FORMS)
def test_what_was_typed_is_kept(owner, path):
    owner.open(path)
    owner.test.segmented_control[0].set_value("path")
    owner.run()
    for field in (*owner.test.text_input, *owner.test.text_area):
        field.set_value("typed")
    for field in owner.test.number_input:
        field.set_value(7)
    owner.run()
    filled = values(owner)
    assert (PATH, "typed") in filled
    leave_and_return(owner, path)
    assert values(owner) == filled
    assert values(reloaded(path)) == filled


@pytest.mark.parametrize("path", FORMS)
def test_an_empty_form_looks_up_no_model_and_shows_no_error(owner, path, monkeypatch):
    monkeypatch.setattr(models, "kind_of", None)
    owner.open(path)
    assert not owner.texts("error") and "To start, choose a file" in owner.text


@pytest.fixture(params=FORMS)
def ready(request, owner, tiny, text_table, prose, numbers):
    """The path of a form that the owner has filled in, up to Start."""
    path = request.param
    files = {"ranking-new": [text_table], "depth-new": sorted(numbers.iterdir())}
    owner.open(path)
    if path == "ranking-new":
        owner.set("Models to try", [])
    if path == "attention-new":
        owner.choose("What to do", "pretrained")
    if path == "senses-new":
        owner.set("Words to study, with commas between them", "the")
    if path != "depth-new":
        model_box(owner).set_value(str(tiny("bert")))
    owner.upload(*files.get(path, [prose]))
    assert not owner.widget("Start").disabled, owner.text
    return path


def test_an_upload_survives_a_reload(owner, ready):
    again = reloaded(ready)
    assert "An upload replaces it" in again.text and values(again) == values(owner)
    again.press("Start")
    assert records.list_jobs()


def assert_stopped_by(session, phrase):
    (error,) = session.texts("error")
    assert phrase in error and not FLAG.search(session.text)
    assert session.widget("Start").disabled


def test_start_is_off_beside_any_error_until_it_is_mended(owner, ready, tmp_path):
    box = model_box(owner)
    good = box.value
    owner.set(box.label, str(tmp_path / "absent"))
    assert_stopped_by(owner, "absent")
    owner.set(box.label, good)

    for label, good in [(box.label, box.value) for box in owner.test.number_input]:
        owner.set(label, -1)
        assert_stopped_by(owner, f"{label} is -1. Give a whole number from")
        owner.widget(label).set_value(good)
    owner.run()
    assert not owner.texts("error") and not owner.widget("Start").disabled

    owner.upload(write(tmp_path, {"nothing.csv": ""}) / "nothing.csv")
    assert_stopped_by(owner, "nothing.csv is empty")


@pytest.mark.parametrize(
    ("ready", "label", "phrase"),
    [
        ("senses-new", "Layer", "Layer: The model has 3 layers"),
        ("pruning-new", "Most layers to drop", "Most layers to drop: The model has 3 layers"),
    ],
    indirect=["ready"],
)
def test_a_setting_that_the_model_cannot_meet_is_named(owner, ready, label, phrase):
    owner.set(label, 9)
    assert_stopped_by(owner, phrase)


def test_an_upload_and_the_choices_about_it_still_start_a_job(owner, tmp_path):
    owner.open_form("attention-new", write(tmp_path, {"a.txt": iramuteq()}) / "a.txt")
    choices = {"What to do": "counts", "Language": "en", "Ignore upper and lower case": True}
    for name, value in (choices | {"keep": "content", "Compare sub-corpora by": "kind"}).items():
        owner.set(name, value)
    leave_and_return(owner, "attention-new")
    assert "Using a.txt" in owner.text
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
        assert "40 rows" in owner.text
        if how == "cleaning":
            shutil.rmtree(home / "uploads")
        else:
            owner.widget("Remove").set_value(True)
    owner.run()
    assert "Using words.csv" not in owner.text and owner.widget("Start").disabled
