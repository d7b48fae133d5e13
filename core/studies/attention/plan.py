"""What a run will do, settled before it starts, with an estimate of how long it will take."""

from dataclasses import asdict, dataclass, replace

from ...hashing import digest
from ...inputs.corpora import Corpus
from ...models.speed import multiplications_per_second
from . import settings
from .settings import BATCH, Architecture, Shortcuts
from .text import require_enough

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 1
EVALUATIONS = (0, 0.01, 0.03, 0.06, 0.1, 0.2, 0.35, 0.5, 0.75, 1)
"""When the model is looked at, as shares of the training."""
CURVE_TOKENS, FINAL_TOKENS = 10_000, 200_000
"""The most held-out tokens scored at a look, and at the end."""


@dataclass(frozen=True)
class Plan:
    """`shape` and `top` are cut down to the words that the corpus has."""

    shape: Architecture
    shortcuts: Shortcuts
    steps: int
    top: int
    kept: int
    seed: int
    tokens: int
    training_key: str

    @property
    def sample_tokens(self) -> int:
        """The most text over which attention is summed at each look."""
        return 300_000 if self.shape.blocks == 1 else 20_000


def plan(
    corpus: Corpus,
    shape: Architecture,
    shortcuts: Shortcuts,
    preset: str,
    steps: int | None,
    top: int,
    seed: int,
) -> Plan:
    usual = settings.preset_steps(preset, len(corpus.tokens), shape.window)
    steps = usual if steps is None else steps
    for name, value in {"steps": steps, "top": top, "seed": seed}.items():
        settings.check(name, value)
    require_enough(corpus, shape.window)
    known = min(shape.vocabulary - 1, len(corpus.types))
    shape = replace(shape, vocabulary=known + 1)
    kept = settings.words_kept(top, known)
    model = asdict(shape) | shortcuts.departures()
    key = digest(_METHOD_VERSION, corpus.fingerprint, model, steps, kept, seed)
    return Plan(shape, shortcuts, steps, min(top, known), kept, seed, len(corpus.tokens), key)


# The share of NumPy's matrix-product rate that a whole run reaches. benchmarks/attention.py prints
# the estimate beside the time taken.
_EFFICIENCY = 0.4
_START_SECONDS = 8


def estimated_seconds(run: Plan) -> float:
    """On this machine's CPU, from a count of multiplications and a moment's timing."""
    shape = run.shape
    blocks = shape.blocks * shape.width * (6 * shape.width + 2 * shape.window)
    output = shape.width * shape.vocabulary
    # A token meets about a sixth of the adaptive softmax; the optimiser visits every weight.
    met = output / 6 if run.shortcuts.softmax == "adaptive" else output
    step = 3 * BATCH * shape.window * (blocks + met) + 100 * output
    scored = len(EVALUATIONS) * min(CURVE_TOKENS, run.tokens / 10) + min(
        FINAL_TOKENS, run.tokens / 10
    )
    summed = 2 * run.tokens + len(EVALUATIONS) * min(run.tokens, run.sample_tokens)
    per_window = shape.window * blocks if shape.blocks > 1 else 150 * shape.heads * shape.window**2
    products = run.steps * step + scored * (blocks + output) + summed * per_window
    return _START_SECONDS + products / (_EFFICIENCY * multiplications_per_second())
