"""Choosing the layers of each smaller model, and repairing it, by the calibration text alone."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass, replace
from functools import cache, cached_property
from itertools import count, islice

import numpy as np
import pandas as pd

from ...arrays import Arrays
from ...hashing import digest
from ...measures.comparison import compare, ratio
from ...models.editing import cutting, distilling
from ...models.editing.refitting import Refitter
from ...models.plan import Plan
from ...models.served_inputs import encode
from ...models.tokenising.passages import Excerpt, Texts
from ...progress import Progress
from ...store import state_cache
from ...tasks.token_loss import TokenLoss
from . import search
from .drawing import Drawn, size_of
from .search import Layers
from .settings import LANGUAGE_MODELS, PruningSettings
from .trials import Calibration


@dataclass(frozen=True)
class Size:
    """The model without some layers. `proposed` has every set that a method put forward."""

    dropped: Layers
    method: str
    proposed: dict[str, Layers]
    plan: Plan
    repair: str = "none"
    steps: int = 0


class Chooser:
    def __init__(
        self, calibration: Calibration, texts: Drawn, settings: PruningSettings, progress: Progress
    ) -> None:
        self._calibration, self._model, self._drawn = calibration, calibration.model, texts
        self._settings, self._progress, self._tried = settings, progress, count()
        self._depth = self._model.depth
        self._most = settings.most_of(self._depth, self._model.kind)
        self._repairs = settings.repair and not self._model.shares_blocks
        self._repair_texts = self._encoded(texts.repair)
        self._key = digest(calibration.keys, list(map(vars, self._repair_texts)))
        self.plain_loss, self._loss = cache(self._plain_loss), cache(self._loss_once_refitted)

    def _encoded(self, excerpts: list[Excerpt]) -> Texts:
        if self._model.kind in LANGUAGE_MODELS:
            return TokenLoss(
                self._model, excerpts, self._drawn.length, self._settings.seed
            ).passages
        return encode(self._model, excerpts)

    def _refitter(self, share: float) -> Refitter:
        texts = self._repair_texts[: max(1, round(share * len(self._repair_texts)))]
        return Refitter(self._model, texts, cutting.saved_type(self._model.checkpoint))

    def _report(self) -> None:
        plain = self._depth + (self._most - 1) * (search.RETRIED + 3)
        total = 1 + plain + search.count_tries(self._depth, self._most)
        self._progress("Choosing the layers", min(next(self._tried), total), total)

    def _plain_loss(self, dropped: Layers) -> float:
        self._report()
        return self._calibration.loss(Plan.first(self._depth, dropped))

    @cached_property
    def _quick_refitter(self) -> Refitter:
        least = self._settings.sample / size_of(self._drawn.repair)
        return self._refitter(max(search.SEARCH_SHARE, least))

    def _loss_once_refitted(self, dropped: Layers) -> float:
        if not self._repairs:
            return self.plain_loss(dropped)
        self._report()
        if not (known := state_cache.get(key := digest(self._key, self._settings.sample, dropped))):
            plan = self._quick_refitter.plan(Plan.first(self._depth, dropped).layers)
            state_cache.put(key, known := {"loss": np.array(self._calibration.loss(plan))})
        return float(known["loss"])

    @cached_property
    def measures(self) -> Arrays:
        return self._calibration.redundancy()

    @cached_property
    def layer_table(self) -> pd.DataFrame:
        """What each layer costs when it alone is dropped, with no repair."""
        layers, measures = range(1, self._depth + 1), self.measures
        losses = []
        for dropped in [(), *((layer,) for layer in layers)]:
            self.plain_loss(dropped)
            losses.append(self._calibration.losses(Plan.first(self._depth, dropped)))
        compared = compare(losses, ratio, self._calibration.task.groups, self._settings.seed)
        increases = [astuple(compared.difference(layer, 0)) for layer in layers]
        table = pd.DataFrame(increases, columns=["loss_increase", "low", "high"])
        table.insert(0, "layer", layers)
        table = table.assign(block_influence=measures["influence"], cka=measures["cka"])
        return table.assign(few_tokens=measures["few_tokens"][:-1] | measures["few_tokens"][1:])

    def _sets(self) -> Iterator[Size]:
        costs, dropped = self.layer_table["loss_increase"].fillna(np.inf).to_numpy(), Layers()
        for greedy in islice(search.greedy(self.plain_loss, self._depth), self._most):
            proposed = {"greedy": greedy, **search.by_rules(self.measures, len(greedy))}
            name, layers = min(proposed.items(), key=lambda one: self.plain_loss(one[1]))
            tried = {name: layers, "even": search.evenly_spaced(self._depth, len(greedy))}
            method, dropped = search.best(self._loss, tried, dropped, costs)
            yield Size(dropped, method, proposed, Plan.first(self._depth, dropped))

    def sizes(self) -> list[Size]:
        """For each number dropped, from 1. A repair is kept only if it lowers the loss."""
        sizes = list(self._sets())
        vars(self).pop("_quick_refitter", None)
        sizes = list(self._refitted(sizes)) if self._repairs else sizes
        if number := self._settings.distil:
            sizes[number - 1] = self._distilled(sizes[number - 1])
        return sizes

    def _refitted(self, sizes: list[Size]) -> Iterator[Size]:
        refitter = self._refitter(1)
        for done, size in enumerate(sizes):
            self._progress("Refitting the layers that are kept", done, len(sizes))
            refitted = refitter.plan(size.plan.layers)
            plans = [size.plan, Plan(refitted.layers, refitted.weights), refitted]
            plan = min(plans, key=self._calibration.loss)
            yield size if plan is size.plan else replace(size, plan=plan, repair="refitted")

    def _distilled(self, size: Size) -> Size:
        texts = self._encoded(self._drawn.training)
        batches = distilling.batches_of(self._model, texts, self._settings.seed)
        key = digest(
            self._key, size.dropped, self._repairs, self._settings.seed, list(map(vars, texts))
        )
        if not (known := state_cache.get(key)):
            name, loss = f"distilling-{key[:24]}", self._calibration.loss
            plan, steps = distilling.distil(
                self._model, size.plan, batches, loss, name, self._progress
            )
            known = {} if plan is size.plan else plan.to_arrays()
            state_cache.put(key, known := known | {"steps": np.array(steps)})
        size = replace(size, steps=int(known.pop("steps")))
        if not known:  # No step did better than the start.
            return size
        return replace(size, plan=Plan.from_arrays(size.plan.layers, known), repair="distilled")
