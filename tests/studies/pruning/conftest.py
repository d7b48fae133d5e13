from functools import cache

import pytest

from core.studies.pruning import search
from tests.support import language_models, tiny_models
from tests.support.helpers import write_table


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """A function from a kind of model to the folder of a tiny one."""
    return cache(lambda kind: language_models.save_served(kind, tmp_path_factory.mktemp("served")))


@pytest.fixture
def split(tmp_path):
    """A table of 150 texts with no labels, and a test of 50 others."""
    rows = [{"text": row["context"], **row} for row in tiny_models.starter_rows()]
    texts = [{"text": row["text"]} for at, row in enumerate(rows) if at % 4]
    test = [{"text": row["text"], "label": row["label"]} for row in rows[::4]]
    return write_table(tmp_path / "texts.csv", texts), write_table(tmp_path / "test.csv", test)


@pytest.fixture
def choosing(monkeypatch):
    """Have these layers go, in this order, so that the saved blocks must change places."""

    def choose(*layers):
        def best(_loss, _proposed, previous, _costs):
            return "swaps", layers[: len(previous) + 1]

        monkeypatch.setattr(search, "best", best)
        return len(layers)

    return choose
