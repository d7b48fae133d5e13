"""The three papers, and the figures that they report."""

import tomllib
from functools import cache
from typing import Any

from . import environment

AUTHORS = {
    "layers": "Ait Saada, Role and Nadif (2021)",
    "attention": "Vanni, Longrée and Mayaffre",
    "depth": "Li and Luo (2022)",
}


@cache
def published() -> dict[str, Any]:
    return tomllib.loads((environment.DATA / "papers.toml").read_text("utf-8"))
