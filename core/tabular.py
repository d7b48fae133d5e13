"""Tables joined side by side, and converted for JSON with None in place of NaN."""

from typing import Any

import numpy as np
import pandas as pd

from .arrays import Floats


def nested_lists(values: Floats) -> Any:
    return np.where(np.isnan(values), None, values).tolist()  # type: ignore[call-overload]


def records(table: pd.DataFrame) -> Any:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def beside(table: pd.DataFrame, users: pd.DataFrame) -> pd.DataFrame:
    """Add a user's columns, row by row. One whose name is taken becomes "NAME (input)"."""
    renamed = users.rename(columns={name: f"{name} (input)" for name in table})
    return pd.concat([table, renamed.reset_index(drop=True)], axis=1)
