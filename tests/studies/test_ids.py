"""A result's id covers all that it stores."""

import pytest

import core
from tests.support.corpora import SMALL_MODEL, patterned_text
from tests.support.helpers import write_table

pytestmark = pytest.mark.usefixtures("quick_kmeans")
RUNS = {
    "layers": lambda table, model: core.analyse_layers(table, model, unit="text"),
    "ranking": lambda table, model: core.rank_embeddings(table, [model], unit="text"),
    "senses": lambda table, model: core.cluster_uses(table, "the", model, uses=20),
    "counts": lambda table, model: core.analyse_attention(table, counts_only=True),
    "trained": lambda table, model: core.analyse_attention(table, **SMALL_MODEL),
    "pretrained": lambda table, model: core.analyse_attention(table, model=model, window=6),
}


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_a_column_deleted_from_the_table_does_not_come_back(run, tiny, tmp_path):
    def exported(rows):
        result = run(write_table(tmp_path / "texts.csv", rows), tiny("bert"))
        return result.id, " ".join(table.to_csv() for table in core.tables(result).values())

    rows = [{"text": patterned_text(4, n), "label": "ab"[n % 2]} for n in range(30)]
    first, with_column = exported([row | {"email": "someone@example.org"} for row in rows])
    second, without = exported(rows)
    assert "example.org" in with_column and "example.org" not in without and first != second


def test_a_documents_name_is_in_the_id_but_the_inputs_own_is_not(tmp_path):
    def counted(*names):
        for seed, name in enumerate(names):
            (path := tmp_path / name).parent.mkdir(exist_ok=True)
            path.write_text(patterned_text(seed=seed), "utf-8")
        return core.analyse_attention(tmp_path / names[0].split("/")[0], counts_only=True).id

    assert counted("tale.txt") == counted("story.txt")
    first = counted("a/smith.txt", "a/jones.txt")
    assert first == counted("b/smith.txt", "b/jones.txt") != counted("c/1.txt", "c/2.txt")
