"""A classifier's accuracy: on texts, on pairs of texts, or on words in their contexts."""

import numpy as np

from ..arrays import Floats
from ..errors import LayerscopeError
from ..inputs.items.item_set import ItemSet
from ..inputs.items.labels import JOINER
from ..models.running.model import Model
from ..models.running.outputs import is_multi_label
from ..models.tokenising.passages import Excerpt
from .served import Outputs, ServedTask
from .task import one_per_row


def label_names(model: Model) -> list[str]:
    return [name for _, name in sorted(model.network.config.id2label.items())]


def label_numbers(rows: ItemSet, names: list[str]) -> list[set[int]]:
    """Each row's labels, given as the model's names or numbers. PER stands for B-PER and I-PER."""
    written = [[f"{one.score:g}"] for one in rows.links]
    written = written or [item.label.split(JOINER) for item in rows.items]
    labels = {label for own in written for label in own}
    known: dict[str, list[int]] = {}
    for number, name in enumerate(map(str.casefold, names)):
        for form in {name, name.removeprefix("b-").removeprefix("i-")}:
            known.setdefault(form, []).append(number)
    known = {str(number): [number] for number in range(len(names))} | known
    if unknown := sorted(label for label in labels if label.casefold() not in known):
        raise LayerscopeError(
            f'{rows.name} has the label "{unknown[0]}", which the model does not give. Write each '
            f"label as one of the model's, or as its number from 0: {', '.join(names[:20])}."
        )
    return [{n for label in own for n in known[label.casefold()]} for own in written]


class Accuracy(ServedTask):
    """A text with several labels must get them all. A word's label is that of its first token."""

    metric = "accuracy"

    def __init__(self, model: Model, rows: ItemSet) -> None:
        items, self._is_multi_label = rows.items, is_multi_label(model)
        self._starts = [item.start for item in items] if rows.unit == "word" else []
        self.excerpts = [Excerpt(item.context) for item in items]
        self.groups = rows.link_groups if rows.links else rows.groups
        if rows.links:
            self.excerpts = [
                Excerpt(items[one.first - 1].context, second=items[one.second - 1].context)
                for one in rows.links
            ]
        self._right = label_numbers(rows, label_names(model))
        self._places = [self._token_of(model, at) for at in range(len(self._starts))]

    def _token_of(self, model: Model, row: int) -> int:
        """A word past the model's length is given the last token."""
        text, options = self.excerpts[row].text, {"max_length": model.max_length}
        place = model.tokenizer(text, truncation=True, **options).char_to_token(self._starts[row])
        return -1 if place is None else place

    def score(self, outputs: Outputs) -> Floats:
        if self._places:
            outputs = [own[at] for own, at in zip(outputs, self._places, strict=True)]
        is_right = [
            set(np.flatnonzero(own > 0)) == right if self._is_multi_label else own.argmax() in right
            for own, right in zip(outputs, self._right, strict=True)
        ]
        return one_per_row(np.array(is_right))
