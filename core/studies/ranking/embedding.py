"""What `takeaways.embed_table` needs of a ranking: a table's items, and an embedder."""

from pathlib import Path

from ...inputs import catalogue
from ...inputs.columns import Choices, UnclearColumnsError
from ...inputs.items import ItemSet
from ...inputs.units import ItemSource
from ...progress import Progress, silent
from .result import RankingResult

embedder = RankingResult.embedder


def read_table(
    result: RankingResult,
    table: str | Path,
    columns: Choices,
    encoding: str | None,
    progress: Progress = silent,
) -> ItemSet:
    """Read a table to embed. If no columns are chosen, those of the ranking are tried first."""
    if catalogue.entry_for(table):
        return ItemSource(table, result.unit).load(progress)
    ranked: Choices = getattr(result.repeat_settings, "columns", None) or {}
    for chosen in [columns] if columns else [ranked, {}]:
        # A label is not needed, so two columns that could be one must not get in the way.
        unlabelled = {**chosen, "label": ""}
        try:
            return catalogue.load_table(table, progress, unlabelled, encoding, result.unit)
        except UnclearColumnsError as error:
            unclear = error
    raise unclear
