from tests.support.inputs import write
from tests.support.parallel import write_numbers
from tests.support.sessions import numbers_in


def models_and_those_to_train(session):
    return numbers_in(session.texts("lead")[1])[:2]


def test_uploaded_files_run_to_a_sweep_and_then_to_a_layer_ablation(owner, tmp_path):
    folder = write_numbers(tmp_path / "numbers")
    (folder / "dev.fr").write_text("un\n")
    owner.open_form("depth-new", *sorted(folder.iterdir()))
    assert "language pair" in owner.text and owner.widget("Start").disabled
    owner.set("Language pairs", "de-fr")
    assert "dev.de has 30 lines and dev.fr has 1" in owner.texts("error")[0]
    owner.set("Language pairs", "de-en")
    assert models_and_those_to_train(owner) == [4, 4]
    owner.set("Steps", 3)
    owner.set("Tokens a batch", 600)
    owner.set("Cells (encoder x decoder)", "1x1,2x1")
    assert models_and_those_to_train(owner) == [2, 2]
    owner.press("Start")

    owner.finish_job("depth")
    for path, charts in (("depth-sweeps", 1), ("depth-grid", 3), ("depth-compare", 2)):
        owner.go(path)
        owner.assert_whole_screen(charts)
    assert "Seed noise is unknown" in owner.lead
    assert "up to 600 tokens" in " ".join(owner.texts("small", owner.test.sidebar))
    assert len(owner.test.dataframe[0].value) == 40

    owner.go("depth-new")
    owner.choose("Cell", "2x1")
    owner.press("Look inside")
    owner.finish_job("depth")
    assert "failed to train" in owner.lead
    owner.assert_whole_screen(5)


def test_a_table_of_pairs_is_previewed_with_its_random_split(owner, tmp_path):
    text = "id;A;B\n" + "".join(f"{n};eins {n};one {n}\n" for n in range(40))
    owner.open_form("depth-new", write(tmp_path, {"a.csv": text}) / "a.csv")
    owner.set("Language pairs", "de-en")
    owner.set("Column for de", "A")
    owner.set("Column for en", "B")
    assert "4 for dev and 4 for test" in owner.text
    assert not owner.widget("Start").disabled
