"""An export replaces nothing: if a name is taken, it writes to a folder of its own."""

import errno
import os
from pathlib import Path

import pytest

from core import export_result
from core.export import contents as exported
from tests.support.homes import ABLATION, LAYERS, contents, released, write

SVG = b'<svg xmlns="http://www.w3.org/2000/svg"/>'


@pytest.fixture
def out(home, tmp_path, monkeypatch):
    """A folder that is not there yet. An export is of one view, with blank images."""
    views = exported.report_views
    monkeypatch.setattr("core.figures.figure.Figure.image", lambda *_: SVG)
    monkeypatch.setattr(exported, "report_views", lambda result: views(result)[:1])
    released(home, ABLATION)
    return tmp_path / "out"


def assert_goes_in(own, folder, identifier=ABLATION, **options):
    before = contents(folder)
    written = export_result(identifier, folder, **options)
    assert {path.parent for path in written} == {own} and all(map(Path.read_bytes, written))
    assert before.items() <= contents(folder).items()


@pytest.mark.parametrize("name", ["layers.csv", "report.html", "cost.pdf", "references.bib"])
@pytest.mark.parametrize("is_edited_export", [False, True])
def test_a_users_file_is_never_replaced(out, name, is_edited_export, caplog):
    if is_edited_export:
        export_result(ABLATION, out)
    write(out / name)
    assert_goes_in(out / ABLATION, out)
    assert f"this export goes in {out / ABLATION}" in caplog.text


@pytest.mark.parametrize("as_zip", [False, True])
def test_exporting_again_leaves_each_earlier_export_whole(out, as_zip):
    for own in (out, out / ABLATION, out / f"{ABLATION}-2"):
        assert_goes_in(own, out, as_zip=as_zip)


def test_a_second_result_goes_in_a_folder_of_its_own_and_leaves_the_first_whole(home, out):
    released(home, LAYERS)
    export_result(ABLATION, out)
    assert_goes_in(out / LAYERS, out, LAYERS)
    assert LAYERS in (out / LAYERS / "report.html").read_text("utf-8")


@pytest.mark.parametrize("is_first", [True, False])
def test_an_export_that_fails_part_way_changes_nothing(out, monkeypatch, is_first):
    def fill_the_disk(path, content):
        if "report.html" in path.name:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write_bytes(path, content)

    if not is_first:
        export_result(ABLATION, out)
    before, write_bytes = contents(out), Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match=r"No space left.*/report\.html"):
        export_result(ABLATION, out)
    assert contents(out) == before and out.exists() != is_first and not (out / ABLATION).exists()
