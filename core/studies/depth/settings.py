"""The settings of a sweep."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Annotated

from ...errors import LayerscopeError
from ...inputs.catalogue.entries import entry_for
from ...inputs.tables.columns import Choices
from ..flags import Columns, CommaList, Flag, Number
from ..settings import ENCODING_HELP, Precision, Settings, Steps
from .cells import EXPERIMENTS
from .recipes import PRESETS

QUICK_CELLS = ("1x1", "2x2", "3x1", "1x3")
Items = Sequence[str]
SERIES = {
    number: f"{name}, {'+'.join(map(str, depths[0]))} to {'+'.join(map(str, depths[-1]))}"
    for number, (name, depths) in EXPERIMENTS.items()
}
_EXPERIMENTS_HELP = (
    "Also train whole series of models from Li and Luo, by number: 2,3. In encoder + decoder "
    f"layers, they are {'; '.join(f'({n}) {series.lower()}' for n, series in SERIES.items())}."
)
_COLUMNS_HELP = (
    "Say which column or file holds a language, if its name does not: de=Original. Repeat it for "
    "each language."
)


@dataclass
class DepthSettings(Settings):
    """Train translation models of different depths, to compare.

    Each model of the `cells` and `experiments` is trained for each of the `norms`, `seeds` and
    language `pairs`. With no cells or experiments, the quick preset trains four small models, and
    the others every experiment. No model is trained twice, and a stopped sweep resumes. `recompute`
    retrains those that only the gallery has, to get their translations. In Python, a list may stand
    for a comma-separated string.
    """

    data: Annotated[
        str | Path,
        Flag(
            "Parallel text: a folder, a table, TMX, or a public example such as multi30k.",
            role="input",
        ),
    ]
    source: Annotated[str | None, Flag("The source language, such as de.", role="input")] = None
    target: Annotated[str | None, Flag("The target language, such as en.", role="input")] = None
    _: KW_ONLY
    preset: Annotated[
        str,
        Flag(
            "The models' size: for minutes, for hours on a CPU, or for a GPU.",
            choices=tuple(PRESETS),
        ),
    ] = "quick"
    pairs: Annotated[Items, CommaList("Language pairs, as source-target: de-en,en-fr.")] = ()
    cells: Annotated[
        Items, CommaList("The models to train, as encoder x decoder layers: 2x2,6x1.")
    ] = ()
    experiments: Annotated[Items, CommaList(_EXPERIMENTS_HELP)] = ()
    norms: Annotated[
        Items,
        CommaList(
            "Layer normalisation after each sublayer (post), before it (pre), or both: post,pre."
        ),
    ] = ("post",)
    seeds: Annotated[
        Items, CommaList("Train each model once for each of these random seeds: 0,1,2.")
    ] = ("0",)
    steps: Steps = None
    beam: Annotated[
        int,
        Number("The width of the beam search. 1 is greedy decoding.", 1, 20, label="Beam width"),
    ] = 1
    # Layer ablation reads the text again, so a sweep records these two with its method.
    columns: Annotated[Choices | None, Columns(_COLUMNS_HELP, name="column")] = None
    encoding: Annotated[str | None, Flag(ENCODING_HELP)] = None
    batch_tokens: Annotated[
        int | None,
        Number(
            "Fill each training batch to this many tokens. It suits a GPU, and changes the scores.",
            128,
            10**6,
            label="Tokens per batch",
            phrase="batches of {:,} tokens",
        ),
    ] = None
    precision: Precision = "auto"
    scheduler: Annotated[
        str | None,
        Flag(
            "To train on a cluster: the address of its Dask scheduler.",
            role="machine",
            label="Dask scheduler",
        ),
    ] = None

    def __post_init__(self) -> None:
        """Spell out the grid, so that the manifest does not depend on any default."""
        super().__post_init__()
        self.columns = dict(self.columns or {})
        self.pairs, self.source, self.target = self._language_pairs(), None, None
        if not self.cells and not self.experiments:
            if self.preset == "quick":
                self.cells = QUICK_CELLS
            else:
                self.experiments = tuple(map(str, EXPERIMENTS))

    def _language_pairs(self) -> tuple[str, ...]:
        if (self.source is None) != (self.target is None):
            raise LayerscopeError("Give both a source and a target language, such as de and en.")
        chosen = [f"{self.source}-{self.target}", *self.pairs] if self.source else self.pairs
        if not chosen and (entry := entry_for(self.data, "parallel")):
            chosen = entry.pairs if self.preset == "paper" else entry.pairs[:1]
        if not chosen:
            raise LayerscopeError("Name the source and target languages.", pairs=["de-en"])
        return tuple(dict.fromkeys(chosen))
