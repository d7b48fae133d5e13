import numpy as np
import pytest

from core.studies.attention.analysis import pairs


def test_pair_ratios_compare_shares_and_respect_the_minimum(sample):
    result = sample("attention")
    words = result.most_frequent(300, punctuation=False)
    table = pairs.pair_table(result, words, None, 40)
    assert "." not in {*table["word"], *table["partner"]}
    assert np.average(table["ratio"], weights=table["count"]) == pytest.approx(1)
    favoured, neglected = pairs.extremes(table, 400, 5)
    assert min(*favoured["count"], *neglected["count"]) >= 400
    assert favoured["ratio"].min() > 1 > neglected["ratio"].max()
    partners = pairs.partners(result, words, result.words.index("red"), None, 1)
    assert partners.nlargest(1, "count_residual")["partner"].item() == "fox"
