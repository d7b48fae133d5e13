import pytest

from core.jobs import records
from tests.support.inputs import write
from tests.support.parallel import write_numbers
from tests.support.sessions import numbers_in

MODELS = "Models to train, as encoder + decoder layers"


def pair_in(session):
    return session.widget("Translate from").value, session.widget("Into").value


def models_and_those_to_train(session):
    return numbers_in(session.texts("lead")[1])[:2]


def test_uploaded_files_are_checked_and_the_models_to_train_are_counted(owner, tmp_path):
    folder = write_numbers(tmp_path / "numbers")
    (folder / "dev.fr").write_text("un\n")
    owner.open_form("depth-new", *sorted(folder.iterdir()))
    assert pair_in(owner) == ("de", "en")
    owner.set("Into", "fr")
    assert "dev.de has 30 lines and dev.fr has 1" in owner.texts("error")[0]
    assert owner.widget("Start").disabled
    owner.set("Into", "en")
    assert models_and_those_to_train(owner) == [4, 4]
    owner.set(MODELS, "1x1,2+1")
    assert models_and_those_to_train(owner) == [2, 2]
    owner.press("Start")
    assert records.list_jobs()[0].request["title"].startswith("dev.de, dev.en and 7 more de-en")


def test_a_series_of_models_is_offered_by_what_it_holds(owner, tmp_path):
    owner.open_form("depth-new", *write_numbers(tmp_path / "numbers").iterdir())
    (series,) = owner.test.multiselect
    assert series.options[3] == "Encoder fixed at 3, 3+7 to 3+12"
    series.set_value([4])
    owner.run()
    assert models_and_those_to_train(owner) == [10, 10]


@pytest.mark.parametrize(("name", "pair"), [("news.de", ("de", "tgt")), ("news.en", ("src", "en"))])
def test_one_languages_file_alone_asks_for_the_other(owner, tmp_path, name, pair):
    owner.open_form("depth-new", write(tmp_path, {name: "Ja, gut.\n" * 20}) / name)
    assert pair_in(owner) == pair and "the other language's file" in owner.texts("error")[0]


def test_a_table_of_pairs_is_previewed_with_its_random_split(owner, tmp_path):
    text = "id;A;B\n" + "".join(f"{n};eins {n};one {n}\n" for n in range(40))
    owner.open_form("depth-new", write(tmp_path, {"a.csv": text}) / "a.csv")
    assert pair_in(owner) == ("src", "tgt") and owner.widget("Start").disabled
    owner.choose_column("src", "A")
    owner.choose_column("tgt", "B")
    assert "4 for dev and 4 for test" in owner.text
    assert not owner.widget("Start").disabled
