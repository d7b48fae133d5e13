"""The settings of a trial of counted attention."""

from dataclasses import dataclass

from ..attention.settings import TrainingSettings


@dataclass
class CountedSettings(TrainingSettings):
    """Test whether word counts can replace a small GPT's attention.

    A small GPT is trained on your corpus with six kinds of attention. Two are learned, from a
    random start or from co-occurrence. Four are fixed: by co-occurrence and distance, by distance
    alone, by raw counts, or uniform. Each is trained with three seeds, and a seed gives all six the
    same initial weights and the same batches.
    """
