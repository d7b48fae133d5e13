"""The settings of a trial of counted attention."""

from dataclasses import dataclass

from ..attention.settings import TrainingSettings


@dataclass
class CountedSettings(TrainingSettings):
    """Train the miniature GPT with learned attention, and with three fixed kinds.

    The fixed kinds are from counts, uniform, and decaying with distance. Each kind is trained with
    three seeds, and a seed gives all four the same initial weights and the same batches.
    """
