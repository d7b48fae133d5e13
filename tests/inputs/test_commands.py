"""How a file was read reaches the result: its notes, its tables and its repeat command."""

import json
import shlex

import pytest

from core import analyse_attention, analyse_layers, look_inside, open_result, run_sweep, tables
from core.gallery.publishing import make_gallery
from tests.support.commands import run_command
from tests.support.corpora import SMALL_MODEL, patterned_text
from tests.support.helpers import write_table
from tests.support.inputs import write

pytestmark = pytest.mark.usefixtures("quick_kmeans", "no_workers")
TINY_GPT = ("--width", 16, "--window", 6, "--steps", 2)


def run(*arguments):
    done = run_command(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("command", ["layers", "compare", "attention", "counted", "sweep"])
def test_a_given_encoding_is_used_noted_and_repeated_and_leaves_the_id(
    command, tmp_path, tiny, rows, numbers
):
    """No detection would find this encoding, so the same id shows that it was used."""
    table = write_table(tmp_path / "a.csv", [row | {"label": "é" + row["label"]} for row in rows])
    corpus = write(tmp_path, {"a.txt": patterned_text(80)}) / "a.txt"
    arguments = {
        "layers": [table, "--model", tiny("bert")],
        "compare": [table, "--model", tiny("bert"), "--model", tiny("gpt2")],
        "attention": [corpus, *TINY_GPT],
        "counted": [corpus, *TINY_GPT],
        "sweep": [numbers, "--pairs", "de-en", "--cells", "1x1", "--steps", 2],
    }[command]
    files = [table, corpus, *numbers.iterdir()]
    texts = [file.read_text("utf-8") for file in files]

    def save_as(encoding):
        for file, text in zip(files, texts, strict=True):
            file.write_text(text, encoding)

    save_as("cp850")
    found = run(command, *arguments, "--encoding", "cp850")
    assert found["notes"][0].startswith("Read as cp850")
    _, *again = shlex.split(open_result(found["id"]).manifest["command"])
    assert run(*again)["id"] == found["id"]
    if command == "sweep":
        assert len(look_inside(found["id"], "1x1").layers()) == 2
    save_as("utf-8")
    assert run(command, *arguments)["id"] == found["id"]


def test_a_word_tables_other_columns_are_exported_and_not_published(tmp_path, tiny, rows, table):
    ids = set()
    for year in (1990, 2020):
        write_table(table, [row | {"year": year + n, "row": "A"} for n, row in enumerate(rows)])
        result = analyse_layers(table, tiny("bert"))
        words = tables(result)["words"]
        ids.add(result.id)
        assert set(words["row (input)"]) == {"A"}
        assert words["year"].tolist() == [str(year + n) for n in range(len(rows))]
    make_gallery(tmp_path / "gallery")
    published = [file.name for file in (tmp_path / "gallery").glob("*/[cw]o*.parquet")]
    assert len(ids) == 2 and published == ["words.parquet"] * 2


def test_a_corpus_keeps_its_order_and_variables_and_its_numbers_depend_on_neither(tmp_path):
    texts = [f"**** *year_{n}\n{patterned_text(40, seed=n)}\n" for n in range(4)]
    path = write(tmp_path, {"a.txt": "".join(texts)}) / "a.txt"
    forward = analyse_attention(path, **SMALL_MODEL)
    assert tables(forward)["documents"]["year"].tolist() == ["0", "1", "2", "3"]
    attention = forward.attention()
    path.write_text("".join(reversed(texts)), "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAYERSCOPE_HOME", str(tmp_path / "another-home"))
        backward = analyse_attention(path, **SMALL_MODEL)
        assert backward.attention().equals(attention)
        assert backward.corpus().metadata["year"] == ["3", "2", "1", "0"]


def test_chinese_scores_the_same_under_any_code(numbers):
    digits = dict(zip(["one", "two", "three", "four"], "一二三四", strict=True))
    for file in list(numbers.glob("*.en")):
        lines = file.read_text("utf-8").splitlines()
        text = "\n".join("".join(digits.get(w, "多") for w in line.split()) for line in lines)
        write(numbers, {f"{file.stem}.{code}": text for code in ("zh", "zho")})
    scores = []
    for code in ("zh", "zho"):
        result = run_sweep(numbers, "de", code, cells="1x1", steps=120)
        scores.append(result.cells()["bleu"].item())
    assert scores[0] == scores[1] > 0
