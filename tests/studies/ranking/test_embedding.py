"""`embed` keeps each row in its place, and replaces no file but its own."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from core import LayerscopeError, analyse_layers, embed_table, rank_embeddings
from core.inputs.items import item_set
from core.studies.ranking.embedding import read_table
from tests.support.commands import run_command

WORDS = [("loan", "The loan failed."), ("knee", "Her knee hurt.")]


@pytest.fixture
def ranking(tiny, text_table):
    return rank_embeddings(text_table, tiny("bert"), unit="text")


def write_formats(folder, frame):
    """Save the table in each format, as a user of pandas would."""
    frame.to_csv(folder / "a.csv", index=False)
    frame.to_csv(folder / "a.tsv", index=False, sep="\t")
    frame.to_json(folder / "a.jsonl", orient="records", lines=True)
    frame.to_parquet(folder / "a.parquet")
    (folder / "a.json").write_text(json.dumps(frame.to_dict("records")))
    return sorted(folder.glob("a.*"))


@pytest.mark.parametrize("unit", ["word", "text"])
def test_an_empty_row_keeps_its_place_in_every_format(unit, tiny, table, text_table, tmp_path):
    result = rank_embeddings(table if unit == "word" else text_table, tiny("bert"), unit=unit)
    empty = (np.nan, np.nan)
    frame = pd.DataFrame([empty, WORDS[0], empty, empty, WORDS[1], empty], columns=["word", "text"])
    if unit == "word":
        expected = result.embed(zip(frame["word"], frame["text"], strict=True))
        np.testing.assert_allclose(result.embed([None, WORDS[0]]), expected[:2], atol=1e-5)
    else:
        frame = frame[["text"]]
        expected = result.embed(frame["text"])
    assert np.isnan(expected).all(axis=1).tolist() == frame["text"].isna().tolist()
    for path in write_formats(tmp_path, frame):
        assert embed_table(result, path, tmp_path / "v.npy")["unusable"] == 4, path
        np.testing.assert_allclose(np.load(tmp_path / "v.npy"), expected, atol=1e-5)

    book = openpyxl.Workbook()
    for row in [frame.columns, *(row.dropna() for _, row in frame.iterrows())]:
        book.active.append(list(row))
    book.save(path := tmp_path / "a.xlsx")
    embed_table(result, path, tmp_path / "v.npy")
    rows = len(pd.read_excel(path, engine="openpyxl"))
    np.testing.assert_allclose(np.load(tmp_path / "v.npy"), expected[:rows], atol=1e-5)


@pytest.mark.parametrize(
    ("name", "content", "expected", "note"),
    [
        ("a.csv", "text\nloan\n\nknee\n", ["loan", "", "knee"], "Row 3 gets a vector of NaN"),
        ("a.csv", "\ntext\n\n \nloan\n\n\n", ["", "", "loan"], "rows 3 to 5"),
        ("a.csv", "text\nloan\ntext\nknee\n", ["loan", "", "knee"], "it repeats the header"),
        ("a.csv", "id,text\n1,loan\nid,text\n2,knee", ["loan", "", "knee"], "repeats the header"),
        ("a.csv", "id,text\n1,loan\n\n2,knee\n\n", ["loan", "knee"], "Row 3: a blank line"),
        ("a.csv", "text\nloan\n" + "\n" * 40 + "knee", ["loan", *[""] * 40, "knee"], "Row 42"),
        ("a.jsonl", '{}\n\n{"text": "knee"}\nnull\n\n', ["", "knee", ""], "Row 2: a blank line"),
        ("a.txt", "\r\nloan\r\n\r\nknee\r\n\r\n", ["", "loan", "", "knee"], "rows 1 to 4"),
        ("a.txt", "loan\nQuestion\nknee\n", ["loan", "Question", "knee"], "rows 1 to 3"),
        ("a.csv", 'text\n"a\tloan\nfails"\nknee', ["a\tloan\nfails", "knee"], "rows 2 to 3"),
        ("a.txt", "\ntext\nloan\n", ["loan"], "rows 3 to 3"),
    ],
)
def test_what_is_a_row_and_the_note_on_it(name, content, expected, note, ranking, tmp_path):
    (tmp_path / name).write_bytes(content.encode())
    done = run_command("embed", ranking.id, tmp_path / name, "--to", tmp_path / "v.npy")
    assert note in done.stderr
    np.testing.assert_allclose(np.load(tmp_path / "v.npy"), ranking.embed(expected), atol=1e-5)


def test_a_study_counts_an_empty_row_and_a_repeated_header_as_skipped(tiny, tmp_path):
    (path := tmp_path / "a.csv").write_text("text\nloan\n\nknee\ntext\nbank\n\n")
    assert analyse_layers(path, tiny("bert"), unit="text").to_json()["skipped"] == [
        {"row": 3, "reason": "it is empty."},
        {"row": 5, "reason": "it repeats the header."},
    ]


@pytest.mark.parametrize("lines", ["a\n" * 11, "a\n" + "\n" * 11 + "b\n"])
def test_a_table_past_the_limit_is_refused_and_never_cut(lines, ranking, tmp_path, monkeypatch):
    monkeypatch.setattr(item_set, "MAX_ROWS", 10)
    (path := tmp_path / "a.csv").write_text(f"text\n{lines}")
    with pytest.raises(LayerscopeError, match="Split it"):
        read_table(ranking, path, {}, None)


def test_only_its_own_unchanged_file_is_replaced(ranking, text_table, tmp_path):
    own, changed = tmp_path / "own.npy", tmp_path / "changed.npy"
    for path, choice in ((own, 1), (own, 2), (own, 3), (changed, 1)):
        embed_table(ranking, text_table, path, choice)
    np.save(plain := io.BytesIO(), np.load(own))
    assert own.read_bytes() == plain.getvalue()
    np.save(changed, np.load(changed) * 2)
    (tmp_path / "copy.npy").write_bytes(own.read_bytes())
    (tmp_path / "link.npy").symlink_to(own)
    (tmp_path / "broken.npy").symlink_to(tmp_path / "absent")
    (tmp_path / "folder.npy").mkdir()
    before = {path: path.lstat().st_mtime_ns for path in tmp_path.glob("*.npy")}
    causes = {"changed": "has changed", "copy": "not a file that embed wrote", "folder": "not the"}
    for name, cause in (causes | dict.fromkeys(["link", "broken"], "symbolic link")).items():
        with pytest.raises(LayerscopeError, match=cause):  # Before the table is looked for.
            embed_table(ranking, tmp_path / "absent.csv", tmp_path / f"{name}.npy")
    assert {path: path.lstat().st_mtime_ns for path in tmp_path.glob("*.npy")} == before


def test_a_file_that_appears_during_the_work_is_not_replaced(ranking, tmp_path):
    (table := tmp_path / "new.txt").write_text("A new loan.")
    (folder := tmp_path / "out").mkdir()
    file = folder / "v.npy"
    with pytest.raises(LayerscopeError, match="not a file that embed wrote"):
        embed_table(ranking, table, file, progress=lambda *_: file.write_text("mine"))
    assert list(folder.iterdir()) == [file] and file.read_text() == "mine"
