from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core import analyse_attention
from core.figures import maps
from core.studies.attention import correlation_tables, paired_maps, pairs
from core.studies.attention.charts import correspondence, frequency, training
from core.studies.attention.charts.pairs import extreme_pairs, top_partners
from core.studies.attention.generation import generate
from tests.support.corpora import SMALL_MODEL, patterned_text
from tests.support.figures import drawn_texts


def test_every_figure_draws(tmp_path):
    (tmp_path / "tale.txt").write_text(patterned_text(), "utf-8")
    result = analyse_attention(tmp_path / "tale.txt", **SMALL_MODEL)
    words = result.most_frequent(300, punctuation=True)
    both, table = (
        paired_maps.atlas(result, words, None, 2, (0, 1)),
        pairs.pair_table(result, words, 0, 5),
    )
    left = result.correlations(words, "residual", True)
    long = correlation_tables.long_table({"<b>tale": left, "again": left})
    figures = [
        correspondence.attention_map(both, "All heads", "fox"),
        correspondence.counts_map(both, None),
        correspondence.scree(both),
        frequency.correlation_by_window(long, "residual"),
        frequency.pair_scatter(table, 5, ("red", "fox")),
        top_partners(pairs.partners(result, words, result.words.index("red"), 0, 5), "count", True),
        extreme_pairs(pairs.extremes(table, 1, 14)[0], "favoured"),
        training.learning_curves(result),
        training.drift(result, "rank"),
        training.attention_matrix(generate(result, "the red", 1, 0), None),
    ]
    texts = {figure.name: drawn_texts(figure) for figure in figures}
    assert all(texts.values())
    assert "<b>tale" in texts["residual-by-window"] and "fox" in texts["partners-by-count"]
    assert "fox" in texts["attention-map"] and texts["attention-matrix"].count("red") >= 2


@given(st.integers(0, 10**6), st.floats(1, 12))
def test_labels_never_overlap_at_any_zoom_and_the_first_always_shows(seed, zoom):
    points = np.random.default_rng(seed).normal(size=(60, 2)) ** 3
    texts, frame = ["word" * (1 + n % 3) for n in range(60)], maps.Frame.around(points, 400, 400)
    needed = maps.zoom_needed(frame, points, texts)
    assert needed[0] == 1
    for one, other in combinations(np.flatnonzero(needed <= zoom), 2):
        across, down = abs(points[one] - points[other]) / frame.unit * zoom + 1e-6
        widths = (maps.text_width(texts[one]) + maps.text_width(texts[other])) / 2
        assert across >= widths or down >= maps.LABEL_SIZE
