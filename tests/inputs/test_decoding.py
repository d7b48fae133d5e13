import pytest

from core.errors import LayerscopeError
from core.inputs.loading import load_corpus, load_parallel, load_table
from core.inputs.reading.decoding import TextFile
from core.inputs.reading.files import InputFile
from tests.support.inputs import write

POLISH = (
    "word;context\nźródło;To źródło bije w lesie.\n"
    "mąka;Biała mąka się skończyła.\nżaba;Mała żaba śpi."
)
SAMPLES = [
    ("cp1250", POLISH),
    ("cp1250", "Řeka teče městem. Ten kůň běží přes louku a děti si hrají."),
    ("cp1250", "Az erdő sötét, a fű zöld, és szép az idő."),
    ("cp1254", "Bu ağaç çok yaşlı. Kız okula gitti ve ışık yandı."),
    ("cp1251", "Река течёт быстро, а кот спит дома."),
    ("cp1253", "Το σπίτι είναι μεγάλο και η γάτα κοιμάται."),
    ("cp1252", "word,context\nniño,El niño juega.\ncasa,La casa es grande.\nmesa,Una mesa."),
    ("cp1252", "It’s “fine” — and it costs £5."),
    ("mac-roman", "Le café est fermé. Il est très âgé, et la rivière déborde."),
    ("cp932", "銀行に行きます。川がきれいです。猫は庭で寝ています。"),
    ("gb18030", "我去银行了。河水很清。猫在花园里睡觉。"),
    ("utf-32", "Un été."),
    ("utf-16-be", "Un été très chaud."),
]


def decoded(tmp_path, content, name="a"):
    return "".join(TextFile(InputFile.at(write(tmp_path, {name: content}) / name, 2**30)).blocks())


@pytest.mark.parametrize(
    ("declared", "real"), [("iso-8859-15", "iso8859-15"), ("latin1", "cp1252"), ("latin1", "utf-8")]
)
def test_a_page_may_declare_a_rare_encoding_or_a_wrong_one(tmp_path, declared, real):
    page = f"<html><meta charset={declared}>Une œuvre à 5 €."
    assert decoded(tmp_path, page.encode(real), "a.html") == page


@pytest.mark.parametrize(("encoding", "text"), SAMPLES)
def test_the_encoding_is_detected(tmp_path, encoding, text):
    assert decoded(tmp_path, text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("length", [30_000, 300_000, 2**20 - 14, 2**20 + 50])
def test_accents_that_come_late_still_decide(tmp_path, encoding, length):
    text = ("plain text\n" * 100_000)[:length] + "Un été très chaud."
    assert decoded(tmp_path, text.encode(encoding))[length:] == text[length:]


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "utf-16"])
@pytest.mark.parametrize("start", ["", "a", "ab"])
def test_a_character_cut_by_the_end_of_a_block_does_not_mislead(tmp_path, encoding, start):
    text = start + "猫は庭で寝ています。" * 120_000
    is_same = decoded(tmp_path, text.encode(encoding)) == text
    assert is_same


def test_the_description_and_the_notes_name_the_encoding(tmp_path):
    found = load_table(write(tmp_path, {"a.csv": POLISH.encode("cp1250")}) / "a.csv")
    assert [word.word for word in found.items] == ["źródło", "mąka", "żaba"]
    assert found.description.startswith("Windows-1250")
    assert found.notes[0].startswith("Read as Windows-1250: a.csv.")
    plain = load_table(write(tmp_path, {"a.csv": POLISH}) / "a.csv")
    assert plain.description.startswith("UTF-8") and not plain.notes


def test_every_reader_takes_the_users_encoding(tmp_path):
    lines = [f"upė{n}" for n in range(10)]
    files = {"a.csv": "word,context\n" + "\n".join(f"{x},{x} teka" for x in lines)}
    files |= {"t.lt": "\n".join(lines), "t.en": "\n".join(f"river{n}" for n in range(10))}
    write(tmp_path, {name: text.encode("cp1257") for name, text in files.items()})
    assert load_table(tmp_path / "a.csv", encoding="cp1257").items[0].word == "upė0"
    assert "upė0" in load_corpus([tmp_path / "t.lt"], encoding="cp1257").types
    for path in (tmp_path, tmp_path / "t.en"):
        text = load_parallel(path, "lt", "en", encoding="windows-1257")
        assert text.splits["dev"][0][0][:3] == "upė" and "windows-1257: t.lt" in text.notes[0]


@pytest.mark.parametrize(
    ("encoding", "phrase"),
    [("utf-8", "line 2: the text is not UTF-8"), ("polish", "not a known"), ("hex", "not a known")],
)
def test_a_wrong_encoding_is_refused(tmp_path, encoding, phrase):
    with pytest.raises(LayerscopeError, match=phrase):
        load_table(write(tmp_path, {"a.csv": POLISH.encode("cp1250")}) / "a.csv", encoding=encoding)
