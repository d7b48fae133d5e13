import pandas as pd
import pytest

from core import open_result
from core.figures import widths
from core.studies.layers.charts import projection, ranks
from tests.support.helpers import result_id


@pytest.fixture
def result():
    return open_result(result_id("bert-base-cased on starter"))


def test_a_cached_chart_is_as_wide_as_the_screen_that_asks_for_it(result):
    def width_on(is_narrow):
        with widths.for_screen(is_narrow):
            return projection.top_dimensions_by_layer(
                result, (0, 1), result.stack.cut()
            ).chart.width

    assert [width_on(is_narrow) for is_narrow in (True, False, True)] == [380, 900, 380]


@pytest.mark.parametrize(
    ("layers", "panels"),
    [
        ([1, 3, 5, 8, 10], [[1, 3, 5, 8], [8, 10]]),
        ([1, 2, 3, 4, 5, 6, 7], [[1, 2, 3, 4], [4, 5, 6, 7]]),
    ],
)
def test_word_ranks_fold_on_a_phone_and_keep_every_word_and_step(result, layers, panels):
    wide = ranks.top_words(result, layers, 10, result.stack.cut(), None)
    with widths.for_screen(is_narrow=True):
        narrow = ranks.top_words(result, layers, 10, result.stack.cut(), None)
    pd.testing.assert_frame_equal(narrow.table, wide.table)
    assert narrow.caption == wide.caption

    drawn = [panel.layer[-1].data for panel in narrow.chart.concat]
    assert [cells["layer"].unique().tolist() for cells in drawn] == panels
    every_cell = pd.concat(drawn)[wide.table.columns].drop_duplicates()
    pd.testing.assert_frame_equal(every_cell, wide.table)
