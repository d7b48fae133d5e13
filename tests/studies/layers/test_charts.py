import numpy as np
import pytest

from core import analyse_layers, open_result
from core.studies.layers import views
from core.studies.layers.charts import projection, quality, ranks
from core.studies.view import figures_in
from tests.support.figures import drawn_texts
from tests.support.helpers import result_id, write_table


@pytest.fixture
def bert():
    return open_result(result_id("bert-base-cased on wordnet4"))


def test_every_figure_draws_for_three_words_and_keeps_them_text(tiny, table, quick_kmeans):
    words = ["</script>", "=1+1", "![x](y)"]
    rows = [{"word": w, "context": f"a {w} b", "label": f"<b>{len(w) > 5}"} for w in words]
    result = analyse_layers(write_table(table, rows), tiny("roberta"))
    cut, row = result.stack.cut("ward"), int(result.words["row"][0])
    figures = figures_in(
        [
            views.pca_of_layer(result, result.layers[-1], (0, 1), cut, row),
            *(
                views.pca_of_every_layer(result, circles, (0, 1), cut, row)
                for circles in (True, False)
            ),
            *views.report(result),
        ]
    )
    texts = {name: drawn_texts(figure) for name, figure in figures.items()}
    assert all(texts.values()) and {*words, "<b>True"} <= set(texts["top-words"])
    assert drawn_texts(projection.correlation_circle(result, result.layers[-1], (2, 3)))
    assert drawn_texts(quality.models_compared([result], "nmi"))


def test_newcomers_and_rho_are_between_the_chosen_columns(bert):
    figure = ranks.top_words(bert, [1, 12], 10, bert.stack.cut("ward"), None)
    first, last = (set(np.argsort(bert.ranks[at])[:10] + 1) for at in (0, 11))
    assert set(figure.table["row"][figure.table["new"]]) == last - first
    assert f"ρ {bert.stack.similarity['spearman'][0, 11]:.2f}" in drawn_texts(figure)


def test_group_means_average_the_groups_layers(bert):
    cut = bert.stack.cut("ward", 4)
    table = quality.nmi_by_layer(bert, cut).table.set_index("layer")
    for group in cut.groups:
        expected = np.mean([bert.to_json()["nmi"][layer - 1] for layer in group])
        np.testing.assert_allclose(table.loc[list(group), "group_mean"], expected)
