"""Arrays and tables converted for JSON, with None in place of NaN."""

from typing import Any

import numpy as np
import pandas as pd

from .arrays import Floats


def nested_lists(values: Floats) -> Any:
    return np.where(np.isnan(values), None, values).tolist()  # type: ignore[call-overload]


def records(table: pd.DataFrame) -> Any:
    return table.astype(object).where(table.notna(), None).to_dict("records")
