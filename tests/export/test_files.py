import csv
import json
import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import core
from core.studies.attention.settings import WINDOWS
from tests.support.commands import run_command
from tests.support.helpers import write_table

HOSTILE = ("</script>", "![x](y)", "=1+1", "<img src=x>", "a\x01b")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.ids, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.ids += [value for name, value in attrs if name == "id"]

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def hostile(tiny, table, rows, quick_kmeans):
    odd = [{"word": word, "context": f"We saw {word} there.", "label": word} for word in HOSTILE]
    return core.analyse_layers(write_table(table, [*rows[::2], *odd]), tiny("bert"))


def test_an_export_has_each_figure_in_every_format_and_leaves_other_files(sample, tmp_path):
    result = sample("counted")
    (folder := tmp_path / "out").mkdir()
    (folder / "notes.txt").write_text("mine")
    done = run_command("export", result.id, "--to", folder, "--json")
    files = {path.name for path in folder.iterdir()}
    assert len(json.loads(done.stdout)["files"]) == len(files) - 1 and "notes.txt" in files
    methods = (folder / "methods.txt").read_text("utf-8")
    assert "(Vaswani et al., 2017)" in methods
    assert "{vaswani2017," in (folder / "references.bib").read_text("utf-8")
    for name in core.charts(result):
        assert f"{name}.csv" in files and f"[{name}] " in methods
        for suffix, start in (("svg", b"<svg"), ("png", b"\x89PNG"), ("pdf", b"%PDF")):
            assert (folder / f"{name}.{suffix}").read_bytes().startswith(start)


def test_users_words_stay_text_in_the_report_and_the_tables(hostile, tmp_path, monkeypatch):
    monkeypatch.setattr("core.export.files.IMAGE_FORMATS", ["svg"])
    core.export_result(hostile, folder := tmp_path / "out")
    html = (folder / "report.html").read_text("utf-8")
    page = Page(html)
    assert "svg" in page.tags and not {"script", "img", "link", "iframe"} & page.tags
    assert all(word in page.text for word in HOSTILE[:3])
    assert "layerscope layers words.csv --model tiny-bert" in page.text
    assert "the mean of its subwords" in page.text
    assert html.count("<figcaption>") == html.count("<svg") and "@article{ward1963" in page.text
    assert len(page.ids) == len(set(page.ids))
    assert set(re.findall(r"url\(#(.+?)\)", html)) <= set(page.ids)
    for table in folder.glob("*.csv"):
        with table.open(encoding="utf-8-sig", newline="") as file:
            assert not any(cell.startswith("=") for row in csv.reader(file) for cell in row)
    assert "'=1+1" in (folder / "words.csv").read_text("utf-8")


def test_a_notebook_gets_tables_and_charts_that_no_word_breaks_out_of(hostile):
    assert core.open_result(hostile.id).to_json() == hostile.to_json()
    rv = core.tables(hostile.id)["rv"].pivot(index="layer", columns="other", values="rv")
    np.testing.assert_allclose(rv, hostile.to_json()["rv"])
    charts = core.charts(hostile)
    harmless = charts["rv"].to_html().count("</script>")
    assert all(chart.to_html().count("</script>") == harmless for chart in charts.values())


def test_attention_is_exported_as_square_tables_with_their_words(tmp_path, monkeypatch):
    monkeypatch.setattr("core.export.files.IMAGE_FORMATS", {})
    listed = core.list_results()
    result = core.open_result(listed["id"][listed["title"].str.startswith("shakespeare, ")].iloc[0])
    core.export_result(result, tmp_path)
    found = result.to_json()

    def read(name):
        table = pd.read_csv(tmp_path / f"{name}.csv", index_col=0, keep_default_na=False)
        assert table.index.tolist() == table.columns.tolist() == found["words"]
        np.testing.assert_array_equal(table, table.T)
        return table.to_numpy()[np.triu_indices(len(table), 1)]

    attention = read("attention")
    for window in WINDOWS:
        r = np.corrcoef(attention, read(f"cooccurrence-{window}"))[0, 1]
        assert r == pytest.approx(found["pearson"][str(window)])


def test_an_unknown_id_a_file_for_a_folder_and_a_read_only_copy_are_refused(table, monkeypatch):
    done = run_command("export", "layers-nothing", "--to", table.parent)
    assert done.returncode == 2 and "layerscope list" in done.stderr
    known = core.list_results()["id"][0]
    with pytest.raises(core.LayerscopeError, match="is a file"):
        core.export_result(known, table)
    monkeypatch.setenv("LAYERSCOPE_READ_ONLY", "1")
    with pytest.raises(core.LayerscopeError, match="read-only"):
        core.export_result(known, table.parent)


def test_an_exported_map_holds_no_text_that_it_does_not_show(sample, tmp_path, monkeypatch):
    monkeypatch.setattr("core.export.files.IMAGE_FORMATS", ["svg"])
    result = sample("ranking")
    core.export_result(result, out := tmp_path / "out")
    openings = [text[:20] for text in result.words["word"] if text[:20].replace(" ", "").isalpha()]
    image, report = ((out / name).read_text("utf-8") for name in ("map-1.svg", "report.html"))
    assert any(text in report for text in openings)
    assert not any(text in image for text in openings) and "Axis 1" in image
