from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.figures import maps


@given(st.integers(0, 10**6), st.sampled_from([0, 40]))
def test_a_map_has_equal_scales_and_its_labels_never_overlap(seed, reach):
    generator = np.random.default_rng(seed)
    points = generator.normal(size=(40, 2)) * generator.uniform(0.1, 9, 2)
    frame = maps.Frame.around(points, 400, 300)
    assert np.ptp(frame.domain(0)) / 400 == pytest.approx(np.ptp(frame.domain(1)) / 300)
    assert all(frame.domain(n)[0] < points[:, n].min() for n in (0, 1))
    placed = frame.place(points, ["word" * (1 + n % 3) for n in range(40)], reach)
    for one, other in combinations(placed.itertuples(), 2):
        widths = (maps.text_width(one.text) + maps.text_width(other.text)) / 2
        across, down = abs(one.x - other.x) / frame.unit, abs(one.y - other.y) / frame.unit
        assert across >= widths or down >= maps.LABEL_SIZE


@given(st.integers(0, 10**6), st.floats(0.5, 12))
def test_labels_never_overlap_at_any_zoom_and_the_first_always_shows(seed, zoom):
    points = np.random.default_rng(seed).normal(size=(60, 2)) ** 3
    texts, frame = ["word" * (1 + n % 3) for n in range(60)], maps.Frame.around(points, 400, 400)
    needed = maps.zoom_needed(points / frame.unit, texts)
    assert needed[0] == 0
    for one, other in combinations(np.flatnonzero(needed <= zoom), 2):
        across, down = abs(points[one] - points[other]) / frame.unit * zoom + 1e-6
        widths = (maps.text_width(texts[one]) + maps.text_width(texts[other])) / 2
        assert across >= widths or down >= maps.LABEL_SIZE
