"""A stored ranking. Only `embed` needs a model."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np
import pandas as pd

from ...arrays import Arrays, Floats
from ...errors import LayerscopeError
from ...inputs.in_memory import as_file
from ...measures.standardising import Standardisation
from ...models.loading.checkpoints import distinct_short_names
from ...progress import Progress, silent
from ...tabular import records
from ..items.result import ItemResult
from ..result import Public, cached_per_result
from .embedding import read_table
from .settings import RankingSettings

if TYPE_CHECKING:
    from .embedder import Embedder

CANDIDATES_FILE = "candidates.parquet"
_LINES_IN_GALLERY = 10


def details_file(choice: int) -> str:
    return f"candidate-{choice}.npz"


class Difference(TypedDict):
    value: float
    low: float
    high: float


class Facts(TypedDict):
    """`first` is line 1, `top` has the highest score, and `usual` is the best usual embedding."""

    models: list[dict[str, Any]]  # name, revision, layers, and an `Encoder`'s facts
    baselines: dict[str, float]
    beats_chance: bool
    labels_are_senses: bool
    scored_rows: int
    first_over_usual: Difference
    top_over_usual: Difference
    first_over_tfidf: Difference
    earlier_over_last: list[Difference | None]  # For each model of more than one layer.


class RankingResult(ItemResult[Facts]):
    """Also public: `ranking` and `embed`. A `choice` is a line of the ranking, from 1."""

    def to_json(self) -> dict[str, Any]:
        ranking = self.ranking()
        usual = ranking[ranking["usual"]].set_index("model")["score"].to_dict()
        return {
            "id": self.id,
            "unit": self.unit,
            "ranking": records(ranking),
            "baselines": {**self.facts["baselines"], "usual": usual},
            "skipped": self.manifest["skipped"],
            "notes": self.manifest["notes"],
        }

    def ranking(self) -> pd.DataFrame:
        """Return a row for each candidate, indexed by its `choice`. The first is the one to use."""
        models = [self.facts["models"][at]["name"] for at in self.candidates["model"]]
        columns = ["layer", "pooling", "score", "low", "high", "tied", "usual", "cost"]
        return self.candidates[["model", *columns, "uncorrected"]].assign(model=models)

    def embed(
        self,
        texts: str | Iterable[Any],
        choice: int = 1,
        *,
        device: str = "auto",
        precision: str | None = None,
        progress: Progress = silent,
    ) -> Floats:
        """Give new texts the vectors that were ranked, as (texts, width), each of unit length.

        For a ranking of words, give pairs of a word and its context. A third value may give the
        word's offset. A DataFrame or a Dataset is read as a table is. An item that cannot be read
        gets a row of NaN, and a warning.
        """
        embedder = self.embedder(choice, precision)
        if isinstance(texts, pd.DataFrame) or hasattr(texts, "features"):
            return embedder.embed(read_table(self, as_file(texts), {}, None), device, progress)
        return embedder.embed(embedder.read(texts), device, progress)

    def embedder(self, choice: int, precision: str | None) -> "Embedder":
        """Make a candidate ready to run, by default in the precision in which it was ranked."""
        from .embedder import Embedder

        line, details = self.candidate(choice), self.details(choice)
        precision = replace(self.settings, precision=precision or self.settings.precision).precision
        standardisation = Standardisation(details["centre"], details["factor"])
        model = self.model_of(choice)
        return Embedder(
            self.unit, model, line["layer"], line["pooling"], standardisation, precision
        )

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """The ranking, with `model` as a place in `models`, and `name` its short name."""
        table = self.stored.table(CANDIDATES_FILE)
        table.index = pd.RangeIndex(1, len(table) + 1, name="choice")
        return table.assign(name=[self.names[at] for at in table["model"]])

    @cached_property
    def names(self) -> list[str]:
        return distinct_short_names([model["name"] for model in self.facts["models"]])

    def candidate(self, choice: int) -> dict[Any, Any]:
        if choice not in range(1, len(self.candidates) + 1):
            raise LayerscopeError(
                f"There is no choice {choice!r}. Give a line of the ranking, from 1 to "
                f"{len(self.candidates):,}."
            )
        return self.candidates.loc[[choice]].to_dict("records")[0]

    def model_of(self, choice: int) -> dict[str, Any]:
        return self.facts["models"][self.candidate(choice)["model"]]

    def highest(self, among: pd.Series | None = None) -> int:
        """The candidate with the highest score, of all or of those that are marked."""
        scores = self.candidates["uncorrected"]
        return int((scores if among is None else scores.where(among, -1)).to_numpy().argmax()) + 1

    @property
    def best_usual(self) -> int:
        return self.highest(self.candidates["usual"])

    def has_details(self, choice: int) -> bool:
        return self.stored.has(details_file(choice))

    @cached_per_result
    def details(self, choice: int) -> Arrays:
        """The arrays of `candidates.arrangement`."""
        self.candidate(choice)
        if not self.has_details(choice):
            raise LayerscopeError(
                f"This copy of the result leaves out the details of choice {choice}. To get them, "
                f"run: {self.manifest['command']} --recompute"
            )
        return self.stored.arrays(details_file(choice))

    @cached_per_result
    def placed_items(self, choice: int) -> pd.DataFrame:
        """Each item's place on the map, its cluster, and what its neighbours say of its label.

        `agreement` is the share of them that have its label. `among` is another label, if over
        half of them have that one, and `among_share` is their share.
        """
        details, words = self.details(choice), self.words
        labels = words["label"].to_numpy()[details["neighbours"]]
        is_neighbour = np.arange(labels.shape[1]) < words[["neighbours"]].to_numpy()
        weights = is_neighbour / np.maximum(is_neighbour.sum(axis=1, keepdims=True), 1)
        codes = pd.factorize(words["label"])[0][details["neighbours"]]
        votes = ((codes[:, :, None] == codes[:, None, :]) * weights[:, None, :]).sum(axis=2)
        commonest, share = labels[np.arange(len(labels)), votes.argmax(axis=1)], votes.max(axis=1)
        is_astray = (share > 0.5 + 1e-9) & (commonest != words["label"])
        return words[["row", "word", "label"]].assign(
            x=details["map"][:, 0].astype(float),
            y=details["map"][:, 1].astype(float),
            cluster=details["clusters"].astype(int) + 1,
            agreement=((labels == words[["label"]].to_numpy()) * weights).sum(axis=1),
            among=np.where(is_astray, commonest, ""),
            among_share=np.where(is_astray, share, np.nan),
        )

    def position_of(self, row: int) -> int:
        return self.words["row"].tolist().index(row)

    def neighbours_of(self, choice: int, at: int) -> list[int]:
        """The positions in `words` of the neighbours of the item `at` one, the nearest first."""
        return self.details(choice)["neighbours"][at, : self.words["neighbours"][at]].tolist()

    @cached_property
    def settings(self) -> RankingSettings:
        models = [model["name"] for model in self.facts["models"]]
        return RankingSettings(
            self.manifest["input"]["source"], models, **self.manifest["settings"]
        )

    def public(self, with_text: bool) -> Public:
        """Details are kept for the first lines, and for each model's highest and its usual."""
        table = self.candidates
        kept = {*table.index[:_LINES_IN_GALLERY], *table.index[table["usual"]]}
        kept |= {self.highest(table["model"] == model) for model in range(len(self.names))}
        details = "centre factor neighbours map explained clusters"
        files = dict.fromkeys(map(details_file, kept), details)
        files[CANDIDATES_FILE] = "model layer pooling cost usual score low high tied uncorrected"
        facts = (
            "models baselines beats_chance labels_are_senses scored_rows first_over_usual "
            "top_over_usual first_over_tfidf earlier_over_last"
        )
        return self.public_items(with_text, facts, files)
