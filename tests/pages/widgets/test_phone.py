import pytest

from core import open_result
from core.studies.layers.charts import projection, ranks
from pages.widgets.page.phone import narrowed
from tests.support.helpers import result_id


@pytest.fixture
def result():
    return open_result(result_id("bert-base-cased on starter"))


def test_a_phone_gets_a_narrower_copy_of_a_cached_chart(result):
    figure = projection.top_dimensions_by_layer(result, (0, 1), result.stack.cut())
    narrow, wide = narrowed(figure.specification()), figure.specification()
    assert (narrow["width"], wide["width"]) == (380, 900)
    assert narrow["height"] == wide["height"] and narrow["datasets"] is wide["datasets"]


def test_a_narrowed_map_keeps_its_equal_scales(result):
    wide = projection.word_map(result, 3, (0, 1), result.stack.cut(), None).specification()
    narrow = narrowed(wide)
    assert narrow["width"] == 380
    assert narrow["height"] / 380 == pytest.approx(wide["height"] / wide["width"])


def test_panels_fold_and_subtitles_wrap(result):
    figure = projection.small_multiples(result, (0, 1), result.stack.cut(), None, circles=False)
    wide = figure.specification()
    wide["title"]["subtitle"] = "word " * 30
    narrow = narrowed(wide)
    assert (narrow["columns"], wide["columns"], len(narrow["title"]["subtitle"])) == (2, 6, 3)


@pytest.mark.parametrize(("layers", "width"), [([1, 12], 380), ([1, 3, 5, 8, 10, 12], 480)])
def test_columns_of_words_keep_room_for_their_words(result, layers, width):
    figure = ranks.top_words(result, layers, 10, result.stack.cut(), None)
    assert narrowed(figure.specification())["width"] == width
