"""The choices that define a Layers analysis, beside its words and its model."""

from dataclasses import dataclass

from ...errors import LayerscopeError

POOLINGS = ("mean", "first", "last")


@dataclass(frozen=True)
class LayersSettings:
    pooling: str = "mean"
    embedding_layer: bool = False
    standardise: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        if self.pooling not in POOLINGS:
            raise LayerscopeError(
                f'The pooling "{self.pooling}" is unknown. Choose from: {", ".join(POOLINGS)}.'
            )
        if not isinstance(self.seed, int) or not 0 <= self.seed < 2**31:
            raise LayerscopeError(f"The seed {self.seed!r} is not a whole number from 0 to 2^31-1.")

    def departures(self) -> list[tuple[str, list[str]]]:
        """Each setting that is not at its default: a phrase for a title, and its flags."""
        every = [
            (self.pooling != "mean", f"{self.pooling} subword", ["--pooling", self.pooling]),
            (self.embedding_layer, "with layer 0", ["--embedding-layer"]),
            (not self.standardise, "raw PCA", ["--no-standardise"]),
            (self.seed != 0, f"seed {self.seed}", ["--seed", str(self.seed)]),
        ]
        return [(phrase, flags) for departs, phrase, flags in every if departs]
