"""An export replaces only the unchanged files of an earlier one."""

import errno
import os
import re
import shutil
import uuid
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from core import LayerscopeError, export_result
from core.export import contents as exported
from tests.support.homes import ABLATION, LAYERS, contents, released, write

SVG = '<svg xmlns="http://www.w3.org/2000/svg" class="{}"/>'


@pytest.fixture(autouse=True)
def look(home, monkeypatch):
    """Export one view with blank images, which change with `look`. No two PDFs are the same."""
    look, views = ["first"], exported.report_views
    images = {
        "svg": lambda: SVG.format(look[0]).encode(),
        "png": lambda: b"\x89PNG" + look[0].encode(),
        "pdf": lambda: f"%PDF {uuid.uuid4()}\nstartxref\n5\n%%EOF".encode(),
    }
    monkeypatch.setattr("core.figures.figure.Figure.image", lambda _, kind: images[kind]())
    monkeypatch.setattr(exported, "report_views", lambda result: views(result)[:1])
    released(home, ABLATION)
    return look


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def assert_refused(folder, name, identifier=ABLATION, **options):
    before = contents(folder)
    with pytest.raises(LayerscopeError, match=re.escape(str(folder / name))):
        export_result(identifier, folder, **options)
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["layers.csv", "report.html", "cost.pdf", "references.bib"])
def test_a_users_file_in_the_way_stops_the_export_before_anything_is_written(out, name):
    write(out / name)
    assert_refused(out, name)


def test_the_input_is_not_replaced_even_if_it_came_from_an_export(home, out, monkeypatch):
    source = released(home, LAYERS).manifest["input"]
    export_result(LAYERS, out)
    released(home, "layers-79a0df9da396", input=source | {"source": str(out / "words.csv")})
    monkeypatch.setattr(exported, "all_tables", lambda *_: {"words": pd.DataFrame({"new": [1]})})
    assert_refused(out, "words.csv", LAYERS)


def test_an_earlier_export_is_replaced_wherever_it_has_moved(out, tmp_path, look):
    names = [path.name for path in export_result(ABLATION, tmp_path / "first")]
    shutil.copytree(tmp_path / "first", out, copy_function=shutil.copy)
    look[0] = "second"
    assert export_result(ABLATION, out) == [out / name for name in names]
    assert sorted(contents(out)) == sorted(names)
    assert b"second" in (out / "cost.svg").read_bytes()


@pytest.mark.parametrize("name", ["layers.csv", "report.html", "cost.pdf", "references.bib"])
def test_an_edited_file_is_the_users_until_it_is_moved_away(out, name):
    export_result(ABLATION, out)
    write(out / name, b" " + (out / name).read_bytes())
    assert_refused(out, name)
    (out / name).rename(out / "mine")
    assert out / name in export_result(ABLATION, out)


def test_a_zip_replaces_only_an_unchanged_zip_of_the_result(out):
    (path,) = export_result(ABLATION, out, as_zip=True)
    assert export_result(ABLATION, out, as_zip=True) == [path]
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("notes.txt", "mine")
    assert_refused(out, path.name, as_zip=True)
    write(path)
    assert_refused(out, path.name, as_zip=True)


def test_a_second_result_goes_in_a_folder_of_its_own_and_leaves_the_first_whole(home, out):
    released(home, LAYERS)
    export_result(ABLATION, out)
    first = contents(out)
    for _ in range(2):
        written = export_result(LAYERS, out)
        assert {path.parent for path in written} == {out / LAYERS}
        assert LAYERS in (out / LAYERS / "report.html").read_text("utf-8")
        assert first.items() <= contents(out).items()
    assert out / "report.html" in export_result(ABLATION, out)


@pytest.mark.parametrize("is_first", [True, False])
def test_an_export_that_fails_part_way_changes_nothing(out, look, monkeypatch, is_first):
    def fill_the_disk(path, content):
        if "report.html" in path.name:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write_bytes(path, content)

    if not is_first:
        export_result(ABLATION, out)
    before, look[0], write_bytes = contents(out), "second", Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match=r"No space left.*out/report\.html"):
        export_result(ABLATION, out)
    assert contents(out) == before and out.exists() != is_first
