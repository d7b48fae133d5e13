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
from ...inputs.items.labels import JOINER
from ...measures.standardising import LinearMap
from ...models.loading.checkpoints import distinct_short_names
from ...progress import Progress, silent
from ...tabular import records
from ...tasks.metrics import METRICS, Metric
from ..items.result import ItemResult
from ..result import Public, cached_per_result
from .arranging import arrangement
from .embedding import read_table
from .settings import RankingSettings

if TYPE_CHECKING:
    from .embedder import Embedder

CANDIDATES_FILE, LINKS_FILE = "candidates.parquet", "links.parquet"
_LINES_IN_GALLERY = 3
_COLUMNS = (
    "model layer pooling score low high tied usual cost uncorrected form width projection "
    "gain gain_low gain_high accuracy recall"
)


def details_file(choice: int) -> str:
    return f"candidate-{choice}.npz"


class Difference(TypedDict):
    value: float
    low: float
    high: float


class Facts(TypedDict):
    """`first` is line 1, `top` is line `highest`, and `usual` is the best stock model.

    `lexical` is BM25 for a search, and otherwise TF-IDF.
    """

    models: list[dict[str, Any]]  # name, revision, layers, and an `Encoder`'s facts
    metric: str
    baselines: dict[str, float]
    beats_chance: bool
    labels_are_senses: bool
    scored_rows: int
    neighbours_used: list[int] | None  # The fewest and the most that a labelled row is scored on.
    highest: int
    as_good_if: str  # What a tied candidate is, against the highest.
    map_method: str
    first_over_usual: Difference
    top_over_usual: Difference
    first_over_lexical: Difference
    earlier_over_last: list[Difference | None]  # For each model of more than one layer.


class RankingResult(ItemResult[Facts]):
    """Also public: `ranking` and `embed`. A `choice` is a line of the ranking, from 1."""

    def to_json(self) -> dict[str, Any]:
        ranking = self.ranking()
        usual = ranking[ranking["usual"]].set_index("model")["score"].to_dict()
        return {
            "id": self.id,
            "task": self.task,
            "metric": self.facts["metric"],
            "unit": self.unit,
            "ranking": records(ranking),
            "baselines": {**self.facts["baselines"], "usual": usual},
            "skipped": self.manifest["skipped"],
            "notes": self.manifest["notes"],
        }

    def ranking(self) -> pd.DataFrame:
        """Return a row for each candidate, indexed by its `choice`. The first is the one to use."""
        models = [self.facts["models"][at]["name"] for at in self.candidates["model"]]
        columns = [name for name in _COLUMNS.split() if name in self.candidates]
        return self.candidates[columns].assign(model=models)

    def embed(
        self,
        texts: str | Iterable[Any],
        choice: int = 1,
        *,
        role: str | None = None,
        device: str = "auto",
        precision: str | None = None,
        progress: Progress = silent,
    ) -> Floats:
        """Give new texts the vectors that were ranked, as (texts, width).

        For a search, their `role` is "query" or "document". For a ranking of words, give pairs of a
        word and its context. A third value may give the word's offset. A DataFrame or a Dataset is
        read as a table is. An item that cannot be read gets a row of NaN, and a warning.
        """
        embedder = self.embedder(choice, precision)
        if isinstance(texts, pd.DataFrame) or hasattr(texts, "features"):
            items = read_table(self, as_file(texts), {}, None, role)
        else:
            items = embedder.read(texts, role)
        return embedder.embed(items, device, progress)

    def embedder(self, choice: int, precision: str | None) -> "Embedder":
        """Make a candidate ready to run, by default in the precision in which it was ranked."""
        from .embedder import Embedder

        line, details, model = self.candidate(choice), self.details(choice), self.model_of(choice)
        precision = replace(self.settings, precision=precision or self.settings.precision).precision
        keeps_length = line["form"] == "stock" and model.get("similarity") == "dot"
        linear = LinearMap(details["centre"], details["factor"], not keeps_length)
        prompts = model.get("prompts") or {None: self.settings.query_prompt}
        return Embedder(
            self.unit, model, line["layer"], line["pooling"], linear, prompts, precision
        )

    @property
    def task(self) -> str:
        return str(self.settings.task)

    @property
    def metric(self) -> Metric:
        return METRICS[self.facts["metric"]]

    @cached_property
    def links(self) -> pd.DataFrame:
        """The fields of each `Link`. A ranking on labels has none."""
        return pd.DataFrame() if self.task == "labels" else self.stored.table(LINKS_FILE)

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

    def highest(self, among: pd.Series) -> int:
        """Of the candidates that are marked, the one with the highest score."""
        return int(self.candidates["uncorrected"][among].nlargest(1).index[0])

    @property
    def best_usual(self) -> int:
        return self.highest(self.candidates["usual"])

    def usual_of(self, choice: int) -> int:
        """The stock embedding of this candidate's model."""
        table = self.candidates
        return self.highest(table["usual"] & (table["model"] == table["model"][choice]))

    @cached_property
    def deciding(self) -> list[int]:
        """Choice 1, the highest, and each model's stock embedding and its own highest."""
        table = self.candidates
        best = (self.highest(table["model"] == model) for model in range(len(self.names)))
        return sorted({1, self.facts["highest"], *best, *table.index[table["usual"]]})

    def has_details(self, choice: int) -> bool:
        return self.stored.has(details_file(choice))

    @cached_per_result
    def details(self, choice: int) -> Arrays:
        """A candidate's linear map, and what it gave for each case."""
        self.candidate(choice)
        if not self.has_details(choice):
            raise LayerscopeError(
                f"This stored result leaves out the details of choice {choice}. To get them, "
                f"run: {self.manifest['command']} --recompute"
            )
        return self.stored.arrays(details_file(choice))

    def _with_arrangement(self, details: Arrays) -> Arrays:
        if "map" in details or self.task != "labels":
            return details
        counts, labels = self.words["neighbours"].to_numpy(), self._label_sets().shape[1]
        return details | arrangement(details["neighbours"], counts, labels, self.settings.seed)

    def _label_sets(self) -> np.ndarray:
        """(items, labels): which labels each has."""
        return self.words["label"].str.get_dummies(JOINER).to_numpy(bool)

    @cached_per_result
    def hits(self, choice: int) -> np.ndarray:
        """(items, neighbours): whether each neighbour shares a label with its item."""
        sets = np.packbits(self._label_sets(), axis=1)
        return np.asarray((sets[self.details(choice)["neighbours"]] & sets[:, None]).any(axis=2))

    def _weights(self, width: int) -> Floats:
        """(items, width): each real neighbour's share."""
        is_neighbour = np.arange(width) < self.words[["neighbours"]].to_numpy()
        return is_neighbour / np.maximum(is_neighbour.sum(axis=1, keepdims=True), 1)

    def agreement(self, choice: int) -> Floats:
        hits = self.hits(choice)
        return (hits * self._weights(hits.shape[1])).sum(axis=1)

    @cached_per_result
    def placed_items(self, choice: int) -> pd.DataFrame:
        """Each item's place on the map, its cluster, and what its neighbours say of its label.

        `agreement` is the share of them that have its label. `among` is another label, if over
        half of them have that one, and `among_share` is their share.
        """
        details, words = self._with_arrangement(self.details(choice)), self.words
        labels = words["label"].to_numpy()[details["neighbours"]]
        weights = self._weights(labels.shape[1]) * ~self.hits(choice)
        codes = pd.factorize(words["label"])[0][details["neighbours"]]
        votes = ((codes[:, :, None] == codes[:, None, :]) * weights[:, None, :]).sum(axis=2)
        commonest, share = labels[np.arange(len(labels)), votes.argmax(axis=1)], votes.max(axis=1)
        is_astray = share > 0.5 + 1e-9
        return words[["row", "word", "label"]].assign(
            x=details["map"][:, 0].astype(float),
            y=details["map"][:, 1].astype(float),
            cluster=details["clusters"].astype(int) + 1,
            agreement=self.agreement(choice),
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
        source = self.manifest["input"]
        documents = source.get("further_documents")
        return RankingSettings(
            source["source"], models, documents=documents, **self.manifest["settings"]
        )

    def public(self, with_text: bool) -> Public:
        """Details are kept for the first lines and the `deciding` ones. Choice 1 has its map."""
        kept = {*self.candidates.index[:_LINES_IN_GALLERY], *self.deciding}
        details = "centre factor neighbours similarities map explained clusters"
        files = dict.fromkeys(map(details_file, kept), details)
        files[CANDIDATES_FILE] = f"{_COLUMNS} accuracy_gain* recall_gain*"
        files[LINKS_FILE] = "row first second score"
        public = self.public_items(with_text, " ".join(Facts.__annotations__), files)
        return replace(public, masks={**public.masks, details_file(1): self._with_arrangement})
