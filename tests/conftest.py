import os
import shutil
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import settings

from core import memory, open_result
from core.environment import ROOT
from core.studies.depth import recipes
from tests.support import results
from tests.support.helpers import write_table
from tests.support.parallel import TINY, write_numbers

# The tests run in several processes, which would otherwise each take every core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
memory.collect_rarely()
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Start with the slow files, so that no process is left to run one alone at the end."""
    items.sort(key=lambda item: not any(map(item.get_closest_marker, ("browser", "processes"))))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has a home of its own, and a mirror with nothing in it, so it downloads no data."""
    monkeypatch.setenv("LAYERSCOPE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LAYERSCOPE_MIRROR", str(tmp_path / "no-mirror"))
    monkeypatch.delenv("LAYERSCOPE_READ_ONLY", raising=False)
    monkeypatch.delenv("NLTK_DATA", raising=False)
    return tmp_path / "home"


@pytest.fixture
def public_data(monkeypatch):
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the public data in ../shared/data")
    monkeypatch.setenv("LAYERSCOPE_MIRROR", str(folder))
    return folder


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """A function from a family's name to the folder of a tiny model."""
    from tests.support import tiny_models

    @cache
    def folder(family):
        return tiny_models.save(family, tmp_path_factory.mktemp("models") / f"tiny-{family}")

    return folder


@pytest.fixture(scope="session")
def with_head(tmp_path_factory):
    """The same, for a deeper model that has its language-model head."""
    from tests.support import language_models

    @cache
    def folder(family):
        return language_models.save(family, tmp_path_factory.mktemp("models") / f"tiny-{family}")

    return folder


@pytest.fixture
def prose(tmp_path):
    """The starter set's sentences, as one text."""
    from tests.support import tiny_models

    sentences = (row["context"] for row in tiny_models.starter_rows())
    (path := tmp_path / "prose.txt").write_text(" ".join(sentences), "utf-8")
    return path


@pytest.fixture(scope="session")
def rows():
    """Forty of the starter set's rows, ten for each label."""
    from tests.support import tiny_models

    return tiny_models.starter_rows()[::5]


@pytest.fixture
def table(tmp_path, rows):
    return write_table(tmp_path / "words.csv", rows)


@pytest.fixture
def texts(rows):
    return [row["context"] for row in rows]


@pytest.fixture
def text_table(tmp_path, rows):
    labelled = [{"text": row["context"], "label": row["label"]} for row in rows]
    return write_table(tmp_path / "texts.csv", labelled)


@pytest.fixture
def numbers(tmp_path, monkeypatch):
    """A folder of parallel text. The quick preset is made tiny to go with it."""
    monkeypatch.setitem(recipes.PRESETS, "quick", TINY)
    return write_numbers(tmp_path / "numbers")


@pytest.fixture
def quick_kmeans(monkeypatch):
    results.fit_kmeans_twice(monkeypatch)


@pytest.fixture
def no_workers(monkeypatch):
    results.sweep_in_this_process(monkeypatch)


@pytest.fixture(scope="session")
def _computed(tmp_path_factory, tiny, rows):
    @cache
    def compute(kind):
        folder = tmp_path_factory.mktemp(kind)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("LAYERSCOPE_HOME", str(folder / "home"))
            results.fit_kmeans_twice(patch)
            results.sweep_in_this_process(patch)
            return folder / "home", results.compute(kind, folder, tiny, rows).id

    return compute


@pytest.fixture
def sample(_computed, home):
    """A function from one of `results.KINDS` to a tiny result, copied into this test's home."""

    def copy(kind):
        computed_in, identifier = _computed(kind)
        shutil.copytree(computed_in / "results", home / "results", dirs_exist_ok=True)
        return open_result(identifier)

    return copy


@pytest.fixture
def file_server(tmp_path):
    """A folder, and the address on 127.0.0.1 that serves it."""
    folder = tmp_path / "served"
    folder.mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield folder, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()
