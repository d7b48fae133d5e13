import re

import pytest

from core.jobs import records
from tests.support.inputs import write


def started(session):
    """Press Start, and return the job's arguments."""
    session.press("Start")
    return records.list_jobs()[0].request["arguments"]


def preview(session):
    return session.test.main.dataframe[0].value


def shown(session, label):
    box = session.widget(label)
    places = box.value if isinstance(box.value, list) else [box.value]
    return "+".join(map(box.format_func, places))


def rows_of(header, row):
    return header + "".join(row.format(n=n, kind="ab"[n % 2]) + "\n" for n in range(40))


TICKET = "Where is my parcel number {n} now?"
FILLED_IN = {
    "labels": (
        "ranking-new",
        rows_of("text,category\n", TICKET + ",{kind}"),
        {"Each row holds": "A text and its label", "text": "text", "label": "category"},
    ),
    "odd headings": (
        "ranking-new",
        rows_of("Nr;Anfrage;Team;Prio\n", "{n};" + TICKET + ";{kind};{kind}"),
        {"text": "Anfrage", "label": "Team"},
    ),
    "a separator ends each row": (
        "ranking-new",
        rows_of("Anfrage;Team;\n", TICKET + ";{kind};"),
        {"text": "Anfrage", "label": "Team"},
    ),
    "no header": (
        "layers-new",
        rows_of("", "{kind}," + TICKET),
        {"text": "2: Where is my parcel number 0 now?", "label": "1: a"},
    ),
    "search": (
        "ranking-new",
        rows_of("question,answer\n", TICKET + ",It is in van {n} today."),
        {"Each row holds": "A query and its document", "query": "question", "document": "answer"},
    ),
    "pairs": (
        "ranking-new",
        rows_of("sentence1,sentence2,similarity\n", TICKET + ",It is in van {n} today.,{n}"),
        {"Each row holds": "Two texts and their score", "score": "similarity"},
    ),
    "corpus": ("senses-new", rows_of("Nr,Anfrage\n", "{n}," + TICKET), {"text": "Anfrage"}),
    "languages": (
        "depth-new",
        rows_of("English,French\n", "one {n},un {n}"),
        {"Translate from": "en", "Into": "fr", "en": "English", "fr": "French"},
    ),
}


@pytest.mark.parametrize(("form", "content", "expected"), FILLED_IN.values(), ids=FILLED_IN)
def test_the_task_and_the_columns_are_filled_in(owner, tmp_path, form, content, expected):
    owner.open(form)
    if form == "ranking-new":
        owner.set("Models to try", [])
    owner.upload(write(tmp_path, {"a.csv": content}) / "a.csv")
    labels = {name: name if name[0].isupper() else f"Column for {name}" for name in expected}
    assert {name: shown(owner, label) for name, label in labels.items()} == expected
    assert owner.test.main.dataframe or owner.texts("table")


@pytest.mark.parametrize(("header", "is_guess"), [("text,label\n", False), ("Was,Wer\n", True)])
def test_a_guess_is_said_to_be_one(owner, tmp_path, header, is_guess):
    owner.open("ranking-new")
    owner.set("Models to try", [])
    owner.upload(write(tmp_path, {"a.csv": rows_of(header, TICKET + ",{kind}")}) / "a.csv")
    assert ("are a guess" in owner.text) == is_guess


def test_columns_can_be_chosen_when_the_usual_ones_cannot_be_read(owner, tmp_path):
    content = rows_of("text,label,Team\n", TICKET + ",,{kind}")
    owner.open_form("ranking-new", write(tmp_path, {"a.csv": content}) / "a.csv")
    assert "has no labels" in owner.texts("error")[0]
    owner.set("Models to try", [])
    owner.set("Column for text", [0])
    owner.choose_column("label", "Team")
    assert "40 rows, 2 labels" in owner.text and not owner.texts("error")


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
    assert started(owner)["encoding"] == "windows-1252"
    owner.upload(tmp_path / "b.csv")
    assert "Read as UTF-8" in owner.text


def test_the_label_column_can_be_chosen_alone(owner, tmp_path):
    path = write(tmp_path, {"a.csv": "word,context,sense\na,a,x\nb,b,y\nc,c,y"}) / "a.csv"
    owner.open_form("layers-new", path)
    owner.choose_column("label", "sense")
    assert "3 rows, 2 labels" in owner.text


def test_a_concordances_columns_are_chosen(owner, tmp_path):
    text = "L,N,R\n" + "".join(f"Take {n},keys,home.\n" for n in range(3))
    owner.open_form("layers-new", write(tmp_path, {"a.csv": text}) / "a.csv")
    owner.choose("What to compare the layers on", "One word")
    owner.choose("Each row holds", "KWIC")
    for role in ("left", "node", "right"):
        owner.choose_column(role, role[0].upper())
    assert preview(owner)["context"][0] == "Take 0 keys home."


def test_the_columns_of_a_file_with_a_token_a_line_are_chosen(owner, tmp_path):
    words = ["Dogs dog NNS", "chased chase VBD", "cats cat NNS", "a a DT", "dog dog NN", ". . SENT"]
    text = "".join(f"{n} {line}\n" for n, line in enumerate(words * 80))
    owner.open_form("attention-new", write(tmp_path, {"a.txt": text}) / "a.txt")
    assert "a token on each line" in owner.texts("warning")[0] and owner.widget("Start").disabled
    owner.choose_column("word", "2: ")
    assert (
        "480 tokens, 6 of them" in owner.text and "a token on each line. Choose" not in owner.text
    )
    owner.choose_column("lemma", "3: ")
    owner.set("Words", "Lemmas")
    assert "480 tokens, 5 of them" in owner.text
    arguments = started(owner)
    assert arguments["columns"] == {"word": "2", "tag": "", "lemma": "3"} and arguments["lemmas"]


def upload_sides(session, folder, first, second):
    files = {first: "Satz {}\n", second: "sentence {}\n"}
    write(folder, {name: "".join(map(line.format, range(20))) for name, line in files.items()})
    session.open_form("depth-new", folder / first, folder / second)


def test_the_form_asks_which_upload_is_which_language(owner, tmp_path):
    upload_sides(owner, tmp_path, "mine.txt", "yours.txt")
    assert "Which file" in owner.texts("warning")[0] and owner.widget("Start").disabled
    owner.choose("File for src", "mine.txt")
    owner.choose("File for tgt", "yours.txt")
    assert re.match(r"src tgt (Satz \d+ sentence \d+ ?){3}", owner.texts("table")[0])
    assert started(owner)["columns"] == {"src": "mine.txt", "tgt": "yours.txt"}


def test_uploads_named_by_language_fill_in_the_answer(owner, tmp_path):
    upload_sides(owner, tmp_path, "german.txt", "english.txt")
    assert shown(owner, "File for de") == "german.txt"
    owner.choose("File for de", "english.txt")
    assert "both languages" in owner.texts("error")[0]
    owner.choose("File for en", "german.txt")
    assert owner.texts("table")[0].startswith("de en sentence")


@pytest.mark.parametrize("first", ["No", "No.", "Nr", "#", "True"])
def test_a_heading_that_could_be_a_value_is_still_a_heading(owner, tmp_path, first):
    table = rows_of(f"{first},Saying,Topic\n", "{n}," + TICKET + ",{kind}")
    owner.open_form("ranking-new", write(tmp_path, {"a.csv": table}) / "a.csv")
    assert "40 rows, 2 labels" in owner.text and shown(owner, "Column for text") == "Saying"


def test_the_columns_stay_when_the_first_row_is_said_to_hold_headings(owner, tmp_path):
    table = rows_of("What the customer wrote to us,Topic\n", TICKET + ",{kind}")
    owner.open_form("ranking-new", write(tmp_path, {"a.csv": table}) / "a.csv")
    owner.set("The first row holds the headings", True)
    owner.run()
    assert "40 rows, 2 labels" in owner.text and shown(owner, "Column for label") == "Topic"
