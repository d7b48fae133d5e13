import re

from core.jobs import records
from tests.support.inputs import write


def started(session, paper):
    """Press Start, and return the job's arguments."""
    session.press("Start")
    return records.list_jobs()[0].request["arguments"]


def preview(session):
    return session.test.main.dataframe[0].value


def test_the_preview_names_the_encoding_and_a_box_overrides_it(owner, tmp_path):
    text = "word;context;year\nłąka;Ta łąka jest duża.;1\nstół;Mój stół stoi.;2\nżaba;Mała żaba.;3"
    write(tmp_path, {"a.csv": text.encode("cp1250"), "b.csv": text})
    owner.open_form("layers-new", tmp_path / "a.csv")
    assert "Read as Windows-1250" in owner.text
    assert preview(owner)[["word", "year"]].iloc[0].tolist() == ["łąka", "1"]
    owner.set("Encoding", "utf-8")
    assert "not UTF-8" in owner.texts("error")[0] and owner.widget("Start").disabled
    owner.set("Encoding", "windows-1252")
    assert preview(owner)["word"][0] == "³¹ka"
    assert started(owner, "layers")["encoding"] == "windows-1252"
    owner.upload(tmp_path / "b.csv")
    assert "Read as UTF-8" in owner.text


def test_the_label_column_can_be_chosen_alone(owner, tmp_path):
    path = write(tmp_path, {"a.csv": "word,context,sense\na,a,x\nb,b,y\nc,c,y"}) / "a.csv"
    owner.open_form("layers-new", path)
    owner.set("Column for label", "sense")
    assert "3 rows, 2 labels" in owner.text


def test_a_concordances_columns_are_chosen(owner, tmp_path):
    text = "L,N,R\n" + "".join(f"Take {n},keys,home.\n" for n in range(3))
    owner.open_form("layers-new", write(tmp_path, {"a.csv": text}) / "a.csv")
    owner.choose("A row is", "KWIC")
    for role in ("left", "node", "right"):
        owner.set(f"Column for {role}", role[0].upper())
    assert preview(owner)["context"][0] == "Take 0 keys home."


def test_the_columns_of_a_file_with_a_token_a_line_are_chosen(owner, tmp_path):
    words = ["Dogs dog NNS", "chased chase VBD", "cats cat NNS", "a a DT", "dog dog NN", ". . SENT"]
    text = "".join(f"{n} {line}\n" for n, line in enumerate(words * 80))
    owner.open_form("attention-new", write(tmp_path, {"a.txt": text}) / "a.txt")
    assert "a token on each line" in owner.texts("warning")[0] and owner.widget("Start").disabled
    owner.set("Column for word", "2")
    assert (
        "480 tokens, 6 of them" in owner.text and "a token on each line. Choose" not in owner.text
    )
    owner.set("Column for lemma", "3")
    owner.set("Words", "Lemmas")
    assert "480 tokens, 5 of them" in owner.text
    arguments = started(owner, "attention")
    assert arguments["columns"] == {"word": "2", "tag": "", "lemma": "3"} and arguments["lemmas"]


def upload_sides(session, folder, first, second):
    files = {first: "Satz {}\n", second: "sentence {}\n"}
    write(folder, {name: "".join(map(line.format, range(20))) for name, line in files.items()})
    session.open_form("depth-new", folder / first, folder / second)
    session.set("Language pairs", "de-en")


def test_the_form_asks_which_upload_is_which_language(owner, tmp_path):
    upload_sides(owner, tmp_path, "mine.txt", "yours.txt")
    assert "Which file" in owner.texts("warning")[0] and owner.widget("Start").disabled
    owner.set("File for de", "mine.txt")
    owner.set("File for en", "yours.txt")
    assert re.match(r"de en (Satz \d+ sentence \d+ ?){3}", owner.texts("table")[0])
    assert started(owner, "depth")["columns"] == {"de": "mine.txt", "en": "yours.txt"}


def test_uploads_named_by_language_fill_in_the_answer(owner, tmp_path):
    upload_sides(owner, tmp_path, "german.txt", "english.txt")
    assert owner.widget("File for de").value == "german.txt"
    owner.set("File for de", "english.txt")
    assert "both languages" in owner.texts("error")[0]
    owner.set("File for en", "german.txt")
    assert owner.texts("table")[0].startswith("de en sentence")
