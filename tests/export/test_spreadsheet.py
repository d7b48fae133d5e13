import io

import pandas as pd

from core.export.spreadsheet import to_csv


def test_text_never_becomes_a_formula_and_numbers_stay_numbers():
    table = pd.DataFrame({"=name": ["=1+1", "@x", "-ing", "café"], "value": [-1.5, 0, 1, 2]})
    back = pd.read_csv(io.BytesIO(to_csv(table)), encoding="utf-8-sig")
    assert back["'=name"].tolist() == ["'=1+1", "'@x", "'-ing", "café"]
    assert back["value"].tolist() == [-1.5, 0, 1, 2]
