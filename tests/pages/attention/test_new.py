import pytest

from tests.support.corpora import patterned_text
from tests.support.inputs import write
from tests.support.tagged import tagged_corpus


@pytest.fixture
def tale(tmp_path):
    return write(tmp_path, {"tale.txt": patterned_text(80)}) / "tale.txt"


def estimate(session):
    """The steps and the time that the form gives for the quick preset."""
    return session.widget("Length of training").captions[0]


def test_an_upload_trains_and_its_words_lead_to_the_text(owner, tmp_path):
    write(tmp_path, {"tale.txt": "Too short.", "more.txt": patterned_text()})
    owner.open_form("attention-new", tmp_path / "tale.txt")
    assert "tale.txt is too small" in owner.texts("error")[0] and owner.widget("Start").disabled
    owner.upload(tmp_path / "tale.txt", tmp_path / "more.txt")
    assert "50 steps, about" in estimate(owner)
    owner.set("Softmax", "full")
    owner.set("Width", 16)
    owner.press("Start")

    owner.finish_job()
    owner.assert_whole_screen(3)
    assert "--softmax full" in owner.test.sidebar.code[0].value
    owner.set("word", "fox")
    assert "“fox”" in owner.text and set(owner.marked) - {""} == {"fox"}
    owner.go("attention-pairs")
    owner.set("window", 1)
    assert "“fox” and “red” within 1 token" in owner.text
    owner.go("attention-frequency")
    owner.go_to_tab("attention-training")
    owner.set("prompt", "<b>the old")
    assert "Unknown to the model: b" in owner.text
    owner.assert_whole_screen(3)


def test_conllu_runs_on_lemmas_to_a_map_with_parts_of_speech(owner, tmp_path):
    owner.open_form("attention-new", write(tmp_path, {"a.conllu": tagged_corpus()}) / "a.conllu")
    assert "24 of them different" in owner.text
    owner.set("Words", "Lemmas")
    assert "12 of them different" in owner.text
    owner.set("Steps", 5)
    owner.press("Start")
    owner.finish_job()
    assert "part of speech" in owner.text
    table = owner.table("attention-map")
    assert set(zip(table["word"].str[0], table["tag"], strict=True)) == {
        ("d", "DET"),
        ("n", "NOUN"),
        ("v", "VERB"),
    }


def test_a_tables_columns_are_joined_or_read_as_a_conversation(owner, tmp_path):
    table = "Frage,Antwort\n" + "".join(f"Why {n} now?,It is late.\n" for n in range(9))
    owner.open_form("attention-new", write(tmp_path, {"a.csv": table}) / "a.csv")
    owner.set("Column for text", [1, 0])
    assert owner.test.dataframe[0].value["first words"][0] == "It is late. Why 0 now?"
    owner.set("Each row holds", "A prompt and its reply")
    owner.choose_column("user", "Frage")
    owner.choose_column("assistant", "Antwort")
    assert owner.test.dataframe[0].value["first words"][0] == "Why 0 now?\n\nIt is late."


def test_a_pretrained_model_reads_an_upload(owner, tiny, tale):
    owner.open_form("attention-new", tale)
    owner.choose("What to do", "pretrained")
    owner.name_model(tiny("bert"))
    owner.set("Context window", 6)
    owner.press("Start")
    owner.finish_job()
    owner.assert_whole_screen(3)
    command = owner.test.sidebar.code[0].value
    assert "tiny-bert" in command and "--window 6" in command


def test_counted_attention_is_tried_on_an_upload(owner, tale):
    owner.open_form("attention-new", tale)
    assert "50 steps, about" in estimate(owner) and owner.widgets("Seed")
    owner.choose("What to do", "Replace attention")
    assert not owner.widgets("Seed")
    owner.set("Steps", 2)
    assert "2 steps, about" in estimate(owner)
    owner.press("Start")
    owner.finish_job()
    assert owner.parameters["result"].startswith("counted-") and "perplexity" in owner.lead
