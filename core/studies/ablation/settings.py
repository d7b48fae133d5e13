"""The settings of a layer ablation."""

from dataclasses import dataclass
from typing import Annotated

from ..depth.result import DepthResult
from ..flags import Flag
from ..settings import Settings


@dataclass
class AblationSettings(Settings):
    """Measure each layer of a sweep's trained model, and the loss without it.

    `sweep` may also be the sweep's result. If the model's weights are not on this machine, it is
    trained again.
    """

    sweep: Annotated[str, Flag("A sweep's id, from: layerscope list")]
    cell: Annotated[str, Flag("One of its models, such as 12x12:pre.")]

    def __post_init__(self) -> None:
        if isinstance(self.sweep, DepthResult):
            self.sweep = self.sweep.id
        super().__post_init__()
