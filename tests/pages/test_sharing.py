"""Nothing private leaves the machine: marker strings go into every input, and are searched for."""

import io
import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest

import core
from core import environment
from core.studies.depth import recipes
from core.studies.registry import STUDIES
from pages.widgets.page.screens import SCREENS
from tests.release.observing import FIXTURES
from tests.support import language_models, results
from tests.support.corpora import SMALL_MODEL, patterned_text
from tests.support.helpers import write_table
from tests.support.parallel import TINY, write_numbers

# Single words are published, so the marker in a text is a phrase.
TEXT, COLUMN, FOLDER, DOCUMENT = "amber walrus", "zqcolumn", "zqfolder", "zqdocument"
MARKERS = (TEXT, COLUMN, FOLDER, DOCUMENT)
QUERIES = {
    "layers": "word=2",
    "ranking": "word=2",
    "senses": "use=1&lines=1000",
    "attention": "word=walrus&partner=amber",
}


def run_every_study(folder, tiny, rows):
    """Every text has the marker, and so has each spare column, folder and document's name."""
    bert, gpt2 = (shutil.copytree(tiny(name), folder / name) for name in ("bert", "gpt2"))
    other = shutil.copytree(tiny("roberta"), folder / "other")
    twin = language_models.retrained(bert, folder / "twin")
    marked = [
        {**row, "context": f"{TEXT} {row['context']}", "email": f"{COLUMN}{n}@example.org"}
        for n, row in enumerate(rows)
    ]
    marked = [{name: row[name] for name in ("word", "context", "label", "email")} for row in marked]
    absent = marked[0] | {"word": f"{TEXT} again"}  # The reason for skipping it quotes it.
    words = write_table(folder / "words.csv", [*marked, absent])
    texts = write_table(
        folder / "texts.csv",
        [
            {"text": f"{TEXT} {patterned_text(9, n)}", "label": row["label"], "email": row["email"]}
            for n, row in enumerate(marked)
        ],
    )
    bare = folder / "bare.csv"  # A note on a table with no header quotes its first row.
    bare.write_text("".join(texts.read_text("utf-8").splitlines(True)[1:]), "utf-8")
    (prose := folder / "prose").mkdir()
    for n, row in enumerate(marked):
        (prose / f"{DOCUMENT}{n}.txt").write_text(row["context"], "utf-8")
    (tales := folder / "tales").mkdir()
    for n in range(4):
        text = patterned_text(100, n).replace("red fox", TEXT)
        (tales / f"{DOCUMENT}{n}.txt").write_text(text, "utf-8")
    (tales / f"{DOCUMENT}-empty.txt").touch()
    variables = write_table(
        folder / "variables.csv",
        [{"file": f"{DOCUMENT}{n}", "age": n % 2, "email": f"{COLUMN}{n}"} for n in range(3)],
    )
    numbers = write_numbers(folder / "numbers")
    for file in numbers.glob("*.en"):
        file.write_text(file.read_text("utf-8").replace("\n", f" {TEXT}\n"), "utf-8")
    sweep = core.run_sweep(numbers, "de", "en", cells="2x2,1x1", steps=3)
    return [
        core.analyse_layers(words, bert),
        core.analyse_layers(bare, bert, unit="text", columns={"text": "1"}),
        core.analyse_layers(tales, gpt2, unit="token", sample=40),
        core.compare_models(words, [bert, gpt2]),
        core.rank_embeddings(texts, [bert], unit="text"),
        core.rank_embeddings(words, [bert]),
        core.prune_model(texts, gpt2, most=1, sample=128),
        core.cluster_uses(texts, "walrus", bert, uses=40),
        core.analyse_attention(texts, by="label", counts_only=True),
        core.analyse_attention(tales, variables=variables, by="age", **SMALL_MODEL),
        core.analyse_attention(texts, model=bert, window=6, sample=600),
        core.try_counted_attention(tales, **SMALL_MODEL | {"steps": 2}),
        sweep,
        core.look_inside(sweep, "2x2"),
        core.compare_models(texts, [bert, twin], unit="text"),
        core.trace_sentence(f"The {TEXT} ran", gpt2, corpus=tales),
        core.prune_model(prose, bert, test=texts, against=other, most=1, sample=128),
    ]


@pytest.fixture(scope="module")
def computed(tmp_path_factory, tiny, rows):
    (folder := tmp_path_factory.mktemp("sharing") / FOLDER / "my work").mkdir(parents=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LAYERSCOPE_HOME", str(folder / "home"))
        patch.setitem(recipes.PRESETS, "quick", TINY)
        results.fit_kmeans_twice(patch)
        results.sweep_in_this_process(patch)
        return folder / "home", run_every_study(folder, tiny, rows)


@pytest.fixture
def marked(computed, monkeypatch, tmp_path):
    """A result of every study. An image is left as its chart's data, which is quick to make."""

    def image(figure, kind="svg"):
        data = figure.json_for_export().replace("--", "")
        return f'<svg xmlns="http://www.w3.org/2000/svg"><!--{data}--></svg>'.encode()

    home, found = computed
    assert {result.stored.study for result in found} == set(STUDIES)
    monkeypatch.setenv("LAYERSCOPE_HOME", str(home))
    monkeypatch.setattr(environment, "GALLERY", tmp_path / "site")
    monkeypatch.setattr("core.figures.figure.Figure.image", image)
    monkeypatch.setattr("core.figures.drawing.images", lambda figures, _: [*map(image, figures)])
    return found


def decoded(name, content):
    """All that a file holds, as text."""
    content = content.encode() if isinstance(content, str) else content
    if name.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        return " ".join(decoded(one, archive.read(one)) for one in archive.namelist())
    if name.endswith(".parquet"):
        return pd.read_parquet(io.BytesIO(content)).to_json(orient="split")
    if name.endswith(".npz"):
        arrays = dict(np.load(io.BytesIO(content)))
        content = b" ".join(key.encode() + array.tobytes() for key, array in arrays.items())
    return f"{name} {content.decode(errors='replace')}"


def markers_in(text):
    return {marker for marker in MARKERS if marker in text}


def markers_under(folder):
    files = [file for file in folder.rglob("*") if file.is_file()]
    assert files
    return markers_in(" ".join(decoded(file.name, file.read_bytes()) for file in files))


def markers_on_screens(session, result):
    """Search all that is sent to the browser, and every download, on each screen of a result."""
    study, sent = result.stored.study, []
    paths = [s.path for s in SCREENS if s.study == study and not s.is_form]
    for path in ["results", *paths]:
        session.test.session_state["write-up"] = True
        session.open(f"{path}?result={result.id}&{QUERIES.get(study, '')}")
        assert not session.texts("error"), path
        protos = (node.proto for node in session.test._tree if getattr(node, "proto", None))
        sent += [proto.SerializeToString().decode(errors="replace") for proto in protos]
        for name, data in session.downloads.items():
            sent.append(decoded(name, data() if callable(data) else data))
    return markers_in(" ".join(sent))


def shows_text(result):
    return result.stored.study not in ("counted", "inside")


def test_the_search_finds_every_marker_in_the_owners_own_results_and_screens(marked, owner):
    assert markers_under(environment.home() / "results") == set(MARKERS)
    uses, tales = marked[7], marked[9]
    assert markers_on_screens(owner, uses) | markers_on_screens(owner, tales) == set(MARKERS)


@pytest.mark.parametrize("with_text", [False, True])
def test_a_gallery_has_texts_only_on_request_and_nothing_else(marked, tmp_path, with_text):
    core.make_gallery(tmp_path / "site", with_text=with_text)
    for result in marked:
        has_text = with_text and shows_text(result)
        if result.stored.study == "trace" and not with_text:
            assert not (tmp_path / "site" / result.id).exists()
            continue
        found = markers_under(tmp_path / "site" / result.id)
        assert found == ({TEXT} if has_text else set()), result.title
    # A pruning's passages are a model's token ids, in which no marker can be seen.
    assert bool(list(tmp_path.glob("site/*/held-out.parquet"))) == with_text


@pytest.mark.parametrize("with_text", [False, True])
def test_a_visitor_gets_what_a_gallery_would_hold(marked, owner, monkeypatch, with_text):
    monkeypatch.setenv("LAYERSCOPE_READ_ONLY", "1")
    monkeypatch.setenv("LAYERSCOPE_WITH_TEXT", "1" * with_text)
    for result in marked:
        # With the texts, the list of results has a trace's sentence in its title.
        assert markers_on_screens(owner, result) == ({TEXT} if with_text else set()), result.title
    for path in ("", "findings", *(screen.path for screen in SCREENS if screen.is_form)):
        owner.open(path)
        sent = " ".join(str(getattr(node, "proto", "")) for node in owner.test._tree)
        assert markers_in(sent) <= ({TEXT} if with_text else set()), path


def test_no_export_or_saved_model_names_a_folder(marked, tmp_path):
    for result in marked:
        core.export_result(result, tmp_path / "out")
        core.export_result(result, tmp_path / "out", as_zip=True)
    for number, options in ((4, {}), (5, {}), (6, {"drop": 1}), (-1, {"drop": 1})):
        core.save_model(marked[number], tmp_path / "models" / str(number), **options)
    assert markers_under(tmp_path / "out") == {TEXT, COLUMN, DOCUMENT}
    assert markers_under(tmp_path / "models") == set()


def test_a_damaged_result_is_named_to_a_visitor_without_its_folder(owner, tmp_path, monkeypatch):
    home = tmp_path / FOLDER / "my work"
    shutil.copytree(FIXTURES / "7183475" / "results", home / "results")
    (uses,), (sweep,) = home.glob("results/senses-*"), home.glob("results/depth-*")
    (uses / "clusters.npz").unlink()
    (sweep / "manifest.json").write_text("{")
    monkeypatch.setenv("LAYERSCOPE_HOME", str(home))
    monkeypatch.setenv("LAYERSCOPE_READ_ONLY", "1")
    for link in ("results", f"senses-uses?result={uses.name}"):
        owner.open(link)
        assert "damaged" in owner.text and FOLDER not in owner.text and "my work" not in owner.text


def test_a_gallery_that_the_release_made_shows_a_visitor_no_other_column(visitor, monkeypatch):
    monkeypatch.setattr(environment, "GALLERY", gallery := FIXTURES / "7183475" / "gallery")
    (sources,) = gallery.glob("*/sources.parquet")
    visitor.open("senses-uses")
    assert "email" in pd.read_parquet(sources) and "email" not in visitor.table("uses")
