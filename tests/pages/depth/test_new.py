from tests.support.inputs import write
from tests.support.parallel import write_numbers
from tests.support.sessions import numbers_in


def models_and_those_to_train(session):
    return numbers_in(session.texts("lead")[1])[:2]


def test_uploaded_files_are_checked_and_the_models_to_train_are_counted(owner, tmp_path):
    folder = write_numbers(tmp_path / "numbers")
    (folder / "dev.fr").write_text("un\n")
    owner.open_form("depth-new", *sorted(folder.iterdir()))
    assert "language pair" in owner.text and owner.widget("Start").disabled
    owner.set("Language pairs", "de-fr")
    assert "dev.de has 30 lines and dev.fr has 1" in owner.texts("error")[0]
    owner.set("Language pairs", "de-en")
    assert models_and_those_to_train(owner) == [4, 4]
    owner.set("Models (encoder x decoder)", "1x1,2x1")
    assert models_and_those_to_train(owner) == [2, 2]
    assert not owner.widget("Start").disabled


def test_a_table_of_pairs_is_previewed_with_its_random_split(owner, tmp_path):
    text = "id;A;B\n" + "".join(f"{n};eins {n};one {n}\n" for n in range(40))
    owner.open_form("depth-new", write(tmp_path, {"a.csv": text}) / "a.csv")
    owner.set("Language pairs", "de-en")
    owner.set("Column for de", "A")
    owner.set("Column for en", "B")
    assert "4 for dev and 4 for test" in owner.text
    assert not owner.widget("Start").disabled
