import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from core.studies.depth.analysis import choosing


@given(st.lists(st.tuples(st.integers(1, 6), st.integers(1, 6)), min_size=1, unique=True))
def test_the_front_is_what_nothing_dominates(points):
    table = pd.DataFrame(points, columns=["parameters", "dev_bleu"]).eval("speed = -parameters")
    table = table.assign(seeds=1, failed=0)
    free = {p for p in points if not any(q != p and q[0] <= p[0] and q[1] >= p[1] for q in points)}
    for cost in ("parameters", "speed"):
        front = choosing.pareto_front(table, cost)
        assert set(zip(front["parameters"], front["dev_bleu"], strict=True)) == free


def test_the_best_within_a_budget_is_chosen_on_dev():
    columns = ["parameters", "speed", "dev_bleu", "bleu"]
    table = pd.DataFrame(
        [(1, 9, 20, 30), (2, 8, 25, 10), (3, 9, 40, 40), (2, 1, 40, 40)], columns=columns
    ).assign(seeds=2, failed=0)
    assert choosing.within_budget(table, 2, 5).index.tolist() == [1, 0]
    table["failed"] = [1, 2, 0, 0]
    assert choosing.within_budget(table, 2, 5).index.tolist() == [0]
