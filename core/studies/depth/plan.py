"""The plan of a sweep: its text, its recipe and its models."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from statistics import fmean

from ...errors import LayerscopeError
from ...hashing import digest
from ...inputs.loading import load_parallel
from ...inputs.parallel.splits import ParallelText
from ...progress import Progress
from .cells import Cell, grid, languages
from .recipes import Recipe, recipe_for
from .settings import DepthSettings

# Raise this with any change to the numbers, and have `migrate` mark the earlier sweeps as outdated.
_METHOD_VERSION = 1
_TOKENS_PER_WORD = 1.5


def parameters(recipe: Recipe, vocabulary: int, cell: Cell) -> int:
    """Count a model's parameters without building it."""
    width, hidden = recipe.width, recipe.feed_forward
    norm, attention = 2 * width, 4 * width * (width + 1)
    encoder = attention + 2 * width * hidden + hidden + width + 2 * norm
    layers = cell.encoder * encoder + cell.decoder * (encoder + attention + norm)
    return vocabulary * width + layers + (2 * norm if cell.norm == "pre" else 0)


@dataclass(frozen=True)
class Plan:
    """`texts` are by language pair."""

    recipe: Recipe
    cells: list[Cell]
    texts: dict[str, ParallelText]

    @property
    def data_name(self) -> str:
        return next(iter(self.texts.values())).name

    @property
    def reading_notes(self) -> list[str]:
        return list(dict.fromkeys(note for text in self.texts.values() for note in text.notes))

    def text_hash(self, *pairs: str) -> str:
        """A hash of these language pairs' text, by default that of all."""
        return digest([self.texts[pair].fingerprint for pair in pairs or self.texts])

    def subject(self, preset: str) -> str:
        """The start of the sweep's title."""
        count = f"{len(self.cells)} models" if len(self.cells) > 1 else "1 model"
        return f"{self.data_name} {' '.join(self.texts)}, {preset}, {count}"

    @cached_property
    def keys(self) -> dict[Cell, str]:
        """A key for each model, which names its checkpoints and its stored translations."""
        method = (_METHOD_VERSION, asdict(self.recipe))
        return {
            cell: digest(*method, self.text_hash(cell.pair), str(cell))[:24] for cell in self.cells
        }

    @cached_property
    def sentence_lengths(self) -> dict[str, float]:
        """Estimate the tokens in a sentence of each language pair, from the words of a sample."""
        samples = {pair: text.splits["train"][:2000] for pair, text in self.texts.items()}
        return {
            pair: _TOKENS_PER_WORD * fmean(len(side.split()) for both in sample for side in both)
            for pair, sample in samples.items()
        }

    def multiplications(self, cell: Cell) -> float:
        """The multiplications in training a model: three for each weight and token."""
        recipe, length = self.recipe, self.sentence_lengths[cell.pair]
        pairs = self.texts[cell.pair].counts["train"]
        rows = recipe.batch_tokens / length if recipe.batch_tokens else recipe.batch_sentences
        tokens = length * min(rows, pairs) * recipe.steps_for(math.ceil(pairs / rows))
        return 3 * parameters(recipe, recipe.vocabulary, cell) * tokens


def make_plan(
    settings: DepthSettings, progress: Progress, known: Mapping[str, ParallelText] | None = None
) -> Plan:
    """Work out the models that the settings ask for, and read their text unless it is `known`."""
    recipe = recipe_for(
        settings.preset, settings.steps, settings.beam, settings.precision, settings.batch_tokens
    )
    cells = grid(
        settings.cells, settings.experiments, settings.pairs, settings.norms, settings.seeds
    )
    # The first pair asked for stays first: it is the one that the screens open on.
    pairs = sorted({c.pair for c in cells}, key=lambda pair: (pair != settings.pairs[0], pair))
    data, columns = settings.data, settings.columns or {}
    texts = {
        pair: known[pair]
        if known
        else load_parallel(data, *languages(pair), progress, columns, settings.encoding)
        for pair in pairs
    }
    if unknown := set(columns) - {code for pair in pairs for code in languages(pair)}:
        raise LayerscopeError(
            f'A column is chosen for "{min(unknown)}", which is not among the sweep\'s languages.',
            columns={languages(pairs[0])[0]: "HEADING"},
        )
    if len(texts) > 1 and any(text.is_directed for text in texts.values()):
        raise LayerscopeError(
            f"{texts[pairs[0]].name} does not name its languages, so it can serve only one pair. "
            "Head its columns with their codes, such as de and en."
        )
    return Plan(recipe, cells, texts)
