"""Adding copies of a table's rows changes no score."""

import numpy as np
import pytest

import core
from core.store.results import read_folder
from core.studies.registry import read
from tests.support.helpers import write_table

NOTE = "108 of the 108 rows form 36 groups"


@pytest.fixture(params=["word", "text"])
def tables(request, tmp_path, rows):
    """A unit, a table, and the same with an exact copy and a near copy of each row."""
    unit, rows = request.param, [row for row in rows if len(row["context"].split()) >= 7]

    def written(name, endings):
        every = [row | {"context": row["context"] + end} for end in endings for row in rows]
        if unit == "text":
            every = [{"text": row["context"], "label": row["label"]} for row in every]
        return write_table(tmp_path / name, every)

    return unit, written("once.csv", [""]), written("thrice.csv", ["", " Thanks!", ""])


@pytest.mark.usefixtures("quick_kmeans")
def test_layers(tables, tiny, tmp_path):
    unit, *paths = tables
    once, thrice = (core.analyse_layers(path, tiny("bert"), unit=unit) for path in paths)
    for name in ("similarity", "neighbours", "clustering"):
        for key in once.measure(name).keys() & {"unbiased", "spearman", "low", "chance", "nmi"}:
            np.testing.assert_allclose(thrice.measure(name)[key], once.measure(name)[key], 0, 1e-4)
    assert thrice.stack.item_count == 36
    for name, key in (("adjacent", "adjacent_resampled"), ("dendrograms", "ward_resampled")):
        np.testing.assert_array_equal(thrice.measure(name)[key], once.measure(name)[key])
    assert len(thrice.word_vectors(1)) == 108 and not once.manifest["input"]["copies"]

    core.make_gallery(tmp_path / "gallery", [thrice.id])
    published = read(read_folder(tmp_path / "gallery" / thrice.id))
    assert NOTE in published.manifest["notes"][0] and published.stack.item_count == 36


def test_a_ranking(tables, tiny):
    unit, *paths = tables
    once, thrice = (core.rank_embeddings(path, tiny("bert"), unit=unit) for path in paths)
    assert thrice.ranking().equals(once.ranking()) and NOTE in thrice.manifest["notes"][0]
    assert thrice.facts["baselines"] == once.facts["baselines"] and thrice.id != once.id


def test_a_comparison(tables, tiny):
    unit, *paths = tables
    models = [tiny("bert"), tiny("gpt2")]
    once, thrice = (core.compare_models(path, models, unit=unit) for path in paths)
    np.testing.assert_allclose(*(one.similarity(*one.models) for one in (once, thrice)), 0, 1e-4)
    assert NOTE in thrice.manifest["notes"][0]
