from core.jobs import records
from tests.support import tiny_models
from tests.support.helpers import write_table

MEASURE = "Measure quality by"


def started(session):
    session.press("Start")
    return records.list_jobs()[0].request["arguments"]


def test_a_labelled_table_is_its_own_test(owner, tiny, tmp_path):
    labelled = [
        {"text": row["context"], "label": row["label"]} for row in tiny_models.starter_rows()
    ]
    owner.open("pruning-new")
    owner.name_model(tiny("bert"))
    owner.upload(write_table(tmp_path / "tickets.csv", labelled))
    assert owner.widget(MEASURE).value == "own" and "The test has 200 rows" in owner.text
    asked = started(owner)
    assert asked["test"] == asked["corpus"][0] and not asked["against"]


def test_plain_text_needs_no_test_and_another_table_must_be_given(owner, tiny, prose, tmp_path):
    rows = [{"text": f"Parcel {n} is late.", "label": "ab"[n % 2]} for n in range(40)]
    table = write_table(tmp_path / "texts.csv", rows)
    owner.open("pruning-new")
    owner.name_model(tiny("bert"))
    owner.upload(prose)
    assert owner.widget(MEASURE).value == "none"
    owner.set(MEASURE, "table")
    assert "upload the table to test on" in owner.text and owner.widget("Start").disabled
    owner.test.file_uploader[1].set_value((table.name, table.read_bytes(), "text/csv"))
    owner.choose("Also distil one size (slower, and better)", "2 of 3 layers kept")
    owner.set("Off-the-shelf model to compare", f'"{tiny("gpt2")}"')
    assert "to compare: " in owner.texts("error")[0] and "another kind" in owner.text
    owner.set("Off-the-shelf model to compare", "")
    asked = started(owner)
    assert asked["test"].endswith("texts.csv") and asked["distil"] == 1
