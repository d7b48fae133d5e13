"""A gallery replaces only its own copies, and names no folder of this machine."""

import json
import shlex

import pytest

from core import LayerscopeError, make_gallery
from core.store import results
from core.studies.sharing import without_folders
from tests.support.homes import ATTENTION, LAYERS, OTHER_LAYERS, contents, released, write


def assert_refused(folder, ids):
    before = contents(folder)
    with pytest.raises(LayerscopeError, match="Nothing was written"):
        make_gallery(folder, ids)
    assert contents(folder) == before


@pytest.mark.parametrize("there", [LAYERS, ATTENTION])
def test_another_homes_results_are_refused(home, tmp_path, there):
    released(home, LAYERS)
    released(tmp_path / "other", there)
    assert_refused(tmp_path / "other" / "results", [LAYERS])


@pytest.mark.parametrize("published", [False, True])
@pytest.mark.parametrize("name", ["notes.txt", "words.parquet"])
def test_a_users_file_in_the_way_stops_every_copy(home, tmp_path, name, published):
    ids = [released(home, one).id for one in (ATTENTION, LAYERS)]
    if published:
        make_gallery(tmp_path / "site", [LAYERS])
    write(tmp_path / "site" / LAYERS / name)
    assert_refused(tmp_path / "site", ids)


def test_an_earlier_copy_is_replaced_and_files_beside_it_stay(home, tmp_path):
    released(home, ATTENTION)
    mine = [write(tmp_path / "site" / name) for name in ("README.md", ".lock")]
    make_gallery(tmp_path / "site", with_text=True)
    make_gallery(tmp_path / "site")
    assert not (tmp_path / "site" / ATTENTION / "text.npz").exists()
    assert [file.read_bytes() for file in mine] == [b"mine", b"mine"]


@pytest.mark.parametrize(
    "folder",
    ["/home/Jeanne d'Arc/", '/home/"Jeanne" é $x\\/', "C:\\Users\\Jeanne d'Arc\\", "/Jeanne/"],
)
def test_no_folder_is_published(home, tmp_path, folder):
    words, model = f"{folder}my words.csv", f"{folder}models/gpt2"
    quote = '"{}"'.format if folder.startswith("C:") else shlex.quote
    released(
        home,
        OTHER_LAYERS,
        input={"name": "my words.csv", "source": words, "in_catalogue": False, "hash": "0"},
        model={"name": f"untrained:{model}", "revision": "0"},
        name=f"From {words}",
        notes=[f"{folder}sub/b.csv is empty.", "See /srv/Jeanne/c.txt and/or https://a.org/b/c."],
        settings={"pooling": "last"},
        command=f"layerscope layers {quote(words)} --model {quote(f'untrained:{model}')} "
        "--pooling last --column label=size",
    )
    make_gallery(tmp_path / "site")
    text = (tmp_path / "site" / OTHER_LAYERS / "manifest.json").read_text("utf-8")
    manifest = json.loads(text)
    assert "Jeanne" not in text and "Arc" not in text
    assert shlex.split(manifest["command"]) == shlex.split(
        "layerscope layers 'my words.csv' --model untrained:gpt2 --column label=size --pooling last"
    )
    assert manifest["name"] == "From my words.csv"
    assert manifest["notes"] == []
    notes = without_folders(results.find(OTHER_LAYERS)).manifest["notes"]
    assert notes == ["b.csv is empty.", "See c.txt and/or https://a.org/b/c."]
