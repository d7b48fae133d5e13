"""The settings of a trial of counted attention."""

from dataclasses import dataclass

from ..attention.settings import TrainingSettings


@dataclass
class CountedSettings(TrainingSettings):
    """Test whether word counts can replace a small GPT's attention.

    A small GPT is trained on your corpus with each of six kinds of attention: learned; learned,
    started from the words' association; that association times a decay with distance; the decay
    alone; uniform; and raw counts. Each is trained with three seeds, and a seed gives all six the
    same initial weights and the same batches.
    """
