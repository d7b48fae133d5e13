import numpy as np
import pytest

from core import analyse_layers
from core.figures import dendrogram, heatmaps
from core.measures.groups import height_for
from core.store.results import scan
from core.studies.layers.charts import multiples, projection, quality, ranks
from core.studies.layers.result import MEASURES, LayersResult
from tests.support.figures import drawn_texts
from tests.support.helpers import write_table


def from_gallery(title):
    return next(LayersResult(stored) for stored in scan()[0] if stored.title == title)


@pytest.fixture
def bert():
    return from_gallery("bert-base-cased on wordnet4")


def every_figure(result):
    cut, layer, row = result.cut("ward"), result.layers[-1], int(result.words["row"][0])
    return [
        *(heatmaps.similarity_heatmap(result, measure, cut) for measure in MEASURES),
        dendrogram.dendrogram(result, cut, height_for(result.dendrograms["ward"], len(cut.groups))),
        dendrogram.box_plots(result, cut),
        ranks.top_words(result, ranks.spaced_layers(result, layer - 1), 30, cut, row),
        ranks.rank_path(result, row, cut),
        projection.word_map(result, layer, (0, 1), cut, row),
        projection.correlation_circle(result, layer, (2, 3)),
        projection.leading_dimensions(result, (0, 1), cut),
        *(
            multiples.small_multiples(result, (0, 1), cut, row, circles)
            for circles in (True, False)
        ),
        quality.nmi_by_layer(result, cut),
        quality.confounds(result),
        quality.models_compared([result]),
    ]


def test_every_figure_draws_for_three_words_and_keeps_them_text(tiny, table):
    words = ["</script>", "=1+1", "![x](y)"]
    rows = [{"word": w, "context": f"a {w} b", "label": f"<b>{len(w) > 5}"} for w in words]
    result = analyse_layers(write_table(table, rows), tiny("roberta"))
    texts = {figure.name: drawn_texts(figure) for figure in every_figure(result)}
    assert all(texts.values())
    assert {*words, "<b>True"} <= set(texts["top-words"])


def test_the_dendrogram_shows_every_layer_and_each_groups_stability():
    result = from_gallery("roberta-large on wordnet4")
    cut = result.cut("average", 5)
    texts = drawn_texts(dendrogram.dendrogram(result, cut, 0.001))
    assert {str(layer) for layer in range(1, 25)} <= set(texts)
    assert sum(text.endswith("%") for text in texts) == 5


def test_newcomers_and_rho_are_between_the_chosen_columns(bert):
    figure = ranks.top_words(bert, [1, 12], 10, bert.cut("ward"), None)
    first, last = (set(np.argsort(bert.ranks[at])[:10] + 1) for at in (0, 11))
    assert set(figure.table["row"][figure.table["new"]]) == last - first
    assert f"ρ {bert.similarity['spearman'][0, 11]:.2f}" in drawn_texts(figure)


def test_group_means_average_the_groups_layers(bert):
    cut = bert.cut("ward", 4)
    table = quality.nmi_by_layer(bert, cut).table.set_index("layer")
    for group in cut.groups:
        expected = np.mean([bert.to_json()["nmi"][layer - 1] for layer in group])
        np.testing.assert_allclose(table.loc[list(group), "group_mean"], expected)


def test_a_figure_exports_as_png_and_pdf(bert):
    figure = dendrogram.box_plots(bert, bert.cut("ward"))
    assert figure.image("png").startswith(b"\x89PNG") and figure.image("pdf").startswith(b"%PDF")
