import shutil

from core.jobs import records
from tests.support import odd_models
from tests.support.helpers import wait_for, write_table


def test_chosen_columns_and_a_cancelled_then_killed_job_lead_to_a_result(owner, tiny, table, rows):
    write_table(table, [{"Lemme": row["word"], "Exemple": row["context"]} for row in rows])
    owner.open_form("layers-new", table)
    assert "are a guess" in owner.texts("info")[0]
    owner.choose("What to compare the layers on", "One word")
    assert "which column" in owner.texts("warning")[0] and owner.widget("Start").disabled
    owner.choose_column("word", "Lemme")
    owner.choose_column("context", "Exemple")
    owner.choose_column("label", "None")
    assert "40 rows, no labels" in owner.text
    owner.name_model(tiny("bert"))
    owner.press("Start")

    owner.press("Cancel")
    assert "Cancelled" in owner.text
    owner.press("Resume")
    assert owner.widgets("Cancel")
    (job,) = records.list_jobs()
    records.live_process(job.folder).kill()
    wait_for(lambda: not records.live_process(job.folder))
    owner.run()
    assert "Interrupted" in owner.text
    owner.press("Resume")

    owner.finish_job()
    assert "CKA" in owner.lead and len(owner.table("-unbiased")) == 3 * 3
    owner.go("layers-quality")
    assert "no labels" in owner.lead and not owner.charts
    assert len(owner.table(f"vectors-{owner.widget('layer').value}")) == 40

    owner.go("layers-new")
    owner.press("Dismiss")
    assert not records.list_jobs() and not owner.widgets("Dismiss")


def test_a_model_is_compared_with_its_untrained_copy(owner, tiny, table):
    owner.open_form("layers-new", table)
    assert "40 rows" in owner.text
    owner.name_model(tiny("gpt2"))
    (others,) = owner.test.multiselect
    others.select(next(option for option in others.options if "untrained" in option))
    owner.press("Start")
    owner.finish_job()
    assert "of untrained tiny-gpt2" in owner.lead


def test_a_table_with_no_word_column_is_read_as_texts(owner, tiny, text_table):
    owner.open_form("layers-new", text_table)
    assert owner.widget("What to compare the layers on").value == "text"
    assert "40 rows, 4 labels" in owner.text
    owner.name_model(tiny("bert"))
    owner.press("Start")
    owner.finish_job()
    assert "the texts shuffled" in owner.lead
    owner.go("layers-ranks")
    assert owner.test.title[0].value == "Text ranks" and owner.widgets("Find a text")
    assert not owner.marked and len(owner.texts("sentence")) == 1


def test_a_model_that_cannot_fit_is_refused_in_the_form(owner, tiny, table, tmp_path):
    folder = shutil.copytree(tiny("bert"), tmp_path / "vast")
    odd_models.change_config(folder, intermediate_size=10**11)
    owner.open_form("layers-new", table)
    owner.name_model(folder)
    assert "GB of memory" in owner.texts("error")[0] and owner.widget("Start").disabled
