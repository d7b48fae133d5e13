from core.jobs import records
from tests.support.helpers import wait_for, write_table


def name_model(session, folder):
    session.choose("Model", "Another model")
    session.set("Hugging Face name, or a folder", str(folder))


def test_chosen_columns_and_a_cancelled_then_killed_job_lead_to_a_result(owner, tiny, table, rows):
    write_table(table, [{"Lemme": row["word"], "Exemple": row["context"]} for row in rows])
    owner.open_form("layers-new", table)
    assert "which column" in owner.texts("warning")[0] and owner.widget("Start").disabled
    owner.set("Column for word", "Lemme")
    owner.set("Column for context", "Exemple")
    assert "40 rows, no labels" in owner.text
    name_model(owner, tiny("bert"))
    owner.press("Start")

    owner.press("Cancel")
    assert "Cancelled" in owner.text
    owner.press("Resume")
    assert owner.widgets("Cancel")
    (job,) = records.list_jobs("layers")
    records.live_process(job.folder).kill()
    wait_for(lambda: not records.live_process(job.folder))
    owner.run()
    assert "Interrupted" in owner.text
    owner.press("Resume")

    owner.finish_job("layers")
    assert "CKA" in owner.lead and len(owner.table("-unbiased")) == 3 * 3
    owner.go("layers-quality")
    assert "no labels" in owner.lead and not owner.charts
    assert len(owner.table(f"vectors-{owner.widget('layer').value}")) == 40

    owner.go("layers-new")
    owner.press("Dismiss")
    assert not records.list_jobs("layers") and "None yet" in owner.text


def test_a_model_is_compared_with_its_untrained_copy(owner, tiny, table):
    owner.open_form("layers-new", table)
    assert "40 rows" in owner.text
    name_model(owner, tiny("gpt2"))
    (others,) = owner.test.multiselect
    others.select(next(option for option in others.options if "untrained" in option))
    owner.press("Start")
    owner.finish_job("layers")
    assert "of untrained tiny-gpt2" in owner.lead
