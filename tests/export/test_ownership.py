"""An export replaces only the unchanged files of an earlier one."""

import os
import re
import shutil
import uuid
import zipfile

import pytest

from core import LayerscopeError, export_result
from core.export import contents as exported
from core.export import ownership
from core.store import results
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


def test_the_input_is_not_replaced_even_if_it_came_from_an_export(home, out):
    source = released(home, LAYERS).manifest["input"]
    export_result(LAYERS, out)
    results.delete(LAYERS)
    released(home, "layers-79a0df9da396", input=source | {"source": str(out / "words.csv")})
    assert_refused(out, "words.csv", "layers-79a0df9da396")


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


def as_released(folder):
    """Export as release 0.1.0 did: with no record, a file a second, an hour ago."""
    for at, path in enumerate(export_result(ABLATION, folder)):
        if path.name in ("methods.txt", "references.bib"):
            path.unlink()
            continue
        content = re.sub(rb"(<!--|%) Layerscope wrote: .*\n", b"", path.read_bytes())
        write(path, content.replace(b"</details>\n</body>", b"</dd></dl>\n</body>"))
        os.utime(path, (path.stat().st_mtime - 3600 + at,) * 2)


def test_an_export_by_the_release_is_replaced(out, look):
    as_released(out)
    look[0] = "second"
    written = export_result(ABLATION, out)
    assert set(ownership.unchanged_files(out)) == {path.name for path in written}


@pytest.mark.parametrize("name", ["layers.csv", "report.html", "cost.svg"])
def test_an_edit_to_an_export_by_the_release_is_kept(out, name):
    as_released(out)
    write(out / name, (out / name).read_bytes().replace(b"a", b"A", 1))
    before = contents(out)
    with pytest.raises(LayerscopeError, match="would be replaced"):
        export_result(ABLATION, out)
    assert contents(out) == before


def test_a_zip_replaces_only_an_unchanged_zip_of_the_result(out):
    (path,) = export_result(ABLATION, out, as_zip=True)
    assert export_result(ABLATION, out, as_zip=True) == [path]
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("notes.txt", "mine")
    assert_refused(out, path.name, as_zip=True)
    write(path)
    assert_refused(out, path.name, as_zip=True)
