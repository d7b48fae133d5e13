"""Agreement with the original model, which needs no labels: on neighbours, labels or scores."""

from collections.abc import Sequence

import numpy as np
from scipy.special import log_softmax, softmax

from ..arrays import Floats
from ..measures.comparison import ratio
from ..measures.effort import NEIGHBOURS
from ..measures.neighbours import highest
from ..models.running.model import Model
from ..models.running.outputs import is_multi_label
from ..models.tokenising.passages import Excerpt
from .accuracy import label_names
from .pairs import spearman
from .served import Outputs, UnlabelledTask
from .task import one_per_row
from .token_loss import TokenLoss

_SHARPNESS = 2  # With this, a text's few nearest neighbours have most of the weight.


def _divergence(whole: Floats, small: Floats) -> Floats:
    """The KL divergence between the softmaxes of each row of logits."""
    ours, theirs = (log_softmax(one.astype(np.float64), axis=1) for one in (whole, small))
    return (np.exp(ours) * (ours - theirs)).sum(axis=1)


class SameNeighbours(UnlabelledTask):
    """How near a text's ten neighbours are, as the original model judges it.

    The original model's own neighbours give 1, and random ones 0. Counting the neighbours that are
    the same would punish a swap between two that are equally near.
    """

    metric = "agreement on neighbours"

    def __init__(self, model: Model, excerpts: Sequence[Excerpt]) -> None:
        self.excerpts = excerpts
        self._count = min(NEIGHBOURS, max(1, len(excerpts) // 4))
        self._whole = self._similarities(self.outputs_of(model))

    def _similarities(self, outputs: Outputs, index: Outputs = ()) -> Floats:
        """(texts, other texts), standardised for each text."""
        found = np.array(outputs) @ np.array(index or outputs).T
        found = found[~np.eye(len(found), dtype=bool)].reshape(len(found), -1)
        return (found - found.mean(axis=1, keepdims=True)) / found.std(axis=1)[:, None].clip(1e-9)

    def score(self, outputs: Outputs, index: Outputs = ()) -> Floats:
        """The texts are looked up in an `index` of other vectors, if there is one."""
        found = (highest(one) for one in (self._similarities(outputs, index), self._whole))
        judged = (np.take_along_axis(self._whole, own[:, : self._count], axis=1) for own in found)
        return np.column_stack([own.sum(axis=1) for own in judged])

    def losses(self, outputs: Outputs) -> Floats:
        found = self._similarities(outputs)
        return one_per_row(_divergence(_SHARPNESS * self._whole, _SHARPNESS * found))

    def describe(self, outputs: Outputs, row: int) -> str:
        products = np.array(outputs) @ outputs[row]
        products[row] = -np.inf
        return f"nearest: {self.excerpts[int(products.argmax())].text}"


class SameLabels(UnlabelledTask):
    """The share of the original model's labels that are given again.

    A token classifier's are counted where either model says more than "O", for outside any name.
    """

    metric = "agreement on labels"

    def __init__(self, model: Model, excerpts: Sequence[Excerpt]) -> None:
        self.excerpts, self._tokenizer = excerpts, model.tokenizer
        self._names = np.array(label_names(model))
        self._is_multi_label, self._by_token = is_multi_label(model), model.kind != "classifier"
        self._ids = [np.array(one.inputs["input_ids"]) for one in self.texts_for(model)]
        special = set(model.tokenizer.all_special_ids) - {model.tokenizer.unk_token_id}
        self._is_text = [~np.isin(own, list(special)) for own in self._ids]
        self._whole = self._decisions(self.outputs_of(model))

    def _decisions(self, outputs: Outputs) -> list[Floats]:
        """Each text's (decisions, options) of logits."""
        if self._by_token:
            return [own[is_text] for own, is_text in zip(outputs, self._is_text, strict=True)]
        if self._is_multi_label:
            return [np.column_stack([0 * own, own]) for own in outputs]
        return [own[None] for own in outputs]

    def score(self, outputs: Outputs) -> Floats:
        """How many labels differ, and how many count."""
        usual: list[int] = np.flatnonzero(self._names == "O").tolist() if self._by_token else []
        usual = [0] if self._is_multi_label else usual
        counts = []
        for both in zip(self._whole, self._decisions(outputs), strict=True):
            whole, small = (one.argmax(axis=1) for one in both)
            counts.append(
                [(whole != small).sum(), ((whole != small) | ~np.isin(whole, usual)).sum()]
            )
        return np.array(counts, float)

    def aggregate(self, values: Floats, weights: Floats) -> Floats:
        return 1 - ratio(values, weights)

    def losses(self, outputs: Outputs) -> Floats:
        """Total variation distance. KL divergence would prefer an unsure model to a right one."""
        both = zip(self._whole, self._decisions(outputs), strict=True)
        gaps = (softmax(whole, axis=1) - softmax(small, axis=1) for whole, small in both)
        return np.array([(np.abs(own).sum() / 2, len(own)) for own in gaps])

    def describe(self, outputs: Outputs, row: int) -> str:
        logits = self._decisions(outputs)[row]
        if self._is_multi_label:
            return ", ".join(self._names[outputs[row] > 0]) or "no label"
        if not self._by_token:
            return f"{self._names[logits.argmax()]} ({softmax(logits).max():.0%})"
        tokens = self._tokenizer.convert_ids_to_tokens(self._ids[row][self._is_text[row]].tolist())
        tagged = zip(tokens, self._names[logits.argmax(axis=1)], strict=True)
        return " ".join(f"{token}/{tag}" for token, tag in tagged if tag != "O") or "no tag"


class SameScores(UnlabelledTask):
    """Spearman's ρ between a reranker's scores and the original model's."""

    metric = "agreement on scores"

    def __init__(self, model: Model, excerpts: Sequence[Excerpt]) -> None:
        self.excerpts = excerpts
        self.groups = np.unique([one.text for one in excerpts], return_inverse=True)[1]
        self._whole = np.concatenate(self.outputs_of(model))

    def score(self, outputs: Outputs) -> Floats:
        return np.column_stack([np.concatenate(outputs), self._whole])

    def aggregate(self, values: Floats, weights: Floats) -> Floats:
        return spearman(values, weights)

    def losses(self, outputs: Outputs) -> Floats:
        """The squared error, as a share of the variance of the original model's scores."""
        errors = np.concatenate(outputs) - self._whole
        return one_per_row(errors**2 / max(self._whole.var(), 1e-12))

    def describe(self, outputs: Outputs, row: int) -> str:
        return f"score {outputs[row][0]:.2f}"


def unlabelled_task(
    model: Model, excerpts: Sequence[Excerpt], length: int, seed: int
) -> UnlabelledTask:
    """A language model has the text itself to predict, of which it reads `length` tokens."""
    if model.kind in ("decoder", "masked"):
        return TokenLoss(model, excerpts, length, seed)
    kinds = {"embedder": SameNeighbours, "reranker": SameScores}
    return kinds.get(model.kind, SameLabels)(model, excerpts)
