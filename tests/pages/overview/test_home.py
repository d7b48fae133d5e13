import json

from core import analyse_layers
from tests.support.helpers import result_id


def test_home_leads_to_the_result_that_it_shows_for_each_study(visitor):
    for path in ("layers-heatmaps", "attention-map", "depth-sweeps"):
        visitor.open("")
        (link,) = visitor.links(path, visitor.test.main)
        visitor.open(link)
        assert link == f"{path}?result={visitor.parameters['result']}"
        assert visitor.charts and not visitor.texts("warning")


def test_the_app_opens_beside_a_truncated_result_and_a_newer_one(owner, tiny, table, home):
    cut, newer = (analyse_layers(table, tiny("bert"), seed=seed).id for seed in (0, 1))
    (home / "results" / cut / "dendrograms.npz").write_bytes(b"")
    (home / "results" / newer / "manifest.json").write_text(json.dumps({"format": 99}))
    owner.open("")
    assert "damaged" in owner.texts("error")[0] and len(owner.charts) == 2
    owner.go("results")
    assert "Update Layerscope" in owner.texts("warning")[0]
    owner.go("layers-heatmaps")
    assert "damaged" in owner.texts("error")[0]
    owner.set("result", result_id("gpt2 on wordnet4"))
    owner.assert_whole_screen(2)
