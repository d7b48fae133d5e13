"""BLEU is 0 where no reference has four tokens, however good the translations are."""

from itertools import product

import pandas as pd

from core import charts, run_sweep, tables
from core.studies.depth import sentences
from core.studies.depth.analysis.choosing import pareto_front, within_budget

_COLOURS = {"rot": "red", "blau": "blue", "gelb": "yellow", "grau": "grey", "alt": "old"}
_THINGS = {f"ding{n}": f"thing{n}" for n in range(12)}


def test_a_note_says_so_and_the_sentence_quotes_chrf(tmp_path, numbers, no_workers):
    pairs = [(f"{a} {b}", f"{_COLOURS[a]} {_THINGS[b]}") for a, b in product(_COLOURS, _THINGS)]
    pd.DataFrame(pairs, columns=["de", "en"]).to_csv(tmp_path / "short.csv", index=False)
    result = run_sweep(tmp_path / "short.csv", "de", "en", cells="1x1,2x1", steps=120)
    assert (result.cells()["bleu"] == 0).all()
    assert any("BLEU needs sentences of four tokens" in n for n in result.to_json()["notes"])
    best = result.table.query("status == 'done'").nlargest(1, "dev_chrf").iloc[0]
    assert f"{best['chrf']:.1f} chrF" in sentences.best(result, "de-en")
    assert "dev_chrf" in tables(result)["bleu-against-speed-de-en"]
    assert charts(result)["grid-post-de-en"].to_dict()["title"] == "Test chrF, post-norm"


def test_chrf_chooses_only_where_a_sweep_gives_it():
    designs = pd.DataFrame({"dev_bleu": [0.0, 0.0], "parameters": [1, 2], "speed": [2, 1]})
    designs = designs.assign(seeds=1, failed=0)
    assert within_budget(designs).index[0] == 0
    short = designs.assign(dev_chrf=[40.0, 90.0])
    assert within_budget(short).index[0] == 1
    assert pareto_front(short, "parameters").index.tolist() == [0, 1]
