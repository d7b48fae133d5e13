"""The settings of a layer ablation."""

from dataclasses import dataclass
from typing import Annotated

from ..depth.result import DepthResult
from ..flags import Flag
from ..settings import Settings


@dataclass
class AblationSettings(Settings):
    """See which layers a translation model from a sweep needs.

    Each layer is skipped in turn, to measure how much the loss rises. If the model's weights are
    not on this machine, it is trained again. In Python, `sweep` may also be the sweep's result.
    """

    sweep: Annotated[str, Flag("A sweep's id, from: layerscope list")]
    cell: Annotated[str, Flag("One of its models, as encoder x decoder layers: 6x2, or 6x2:pre.")]

    def __post_init__(self) -> None:
        if isinstance(self.sweep, DepthResult):
            self.sweep = self.sweep.id
        super().__post_init__()
