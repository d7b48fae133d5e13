"""The plan of one training of the miniature GPT, with an estimate of how long it will take."""

from dataclasses import asdict, dataclass

from ....hashing import digest
from ....inputs.corpora.corpus import Corpus
from ....models.hardware.devices import has_bfloat16
from ....models.hardware.speed import multiplications_per_second
from ....models.options import BFLOAT16_NOTE
from ..counts.text import require_enough
from ..settings import BATCH, PRESETS, TOP, TrainingSettings

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 2
EVALUATIONS = (0, 0.01, 0.03, 0.06, 0.1, 0.2, 0.35, 0.5, 0.75, 1)
"""When the model is evaluated, as shares of the training."""
CURVE_TOKENS, FINAL_TOKENS = 10_000, 200_000
"""The most held-out tokens scored at each evaluation, and at the end."""
_MAX_EPOCHS, _MIN_STEPS = 6, 50
MIN_KEPT = 400


@dataclass(frozen=True)
class Architecture:
    """`vocabulary` counts the unknown token; the feed-forward layer is as wide as the model."""

    blocks: int
    heads: int
    width: int
    window: int
    vocabulary: int


@dataclass(frozen=True)
class Plan:
    """`shape` and `top` are reduced to the words that the corpus has.

    The tables keep `kept` words, which may be more than `top`, so that the screens can show more.
    """

    shape: Architecture
    softmax: str
    precision: str
    steps: int
    top: int
    kept: int
    seed: int
    tokens: int
    training_key: str

    @property
    def sample_tokens(self) -> int:
        """The most text over which attention is summed at each evaluation."""
        return 300_000 if self.shape.blocks == 1 else 20_000

    def in_bfloat16(self, device: str) -> bool:
        """The precision `auto` means bfloat16 only on a CUDA card that supports it."""
        if self.precision == "auto":
            return device.startswith("cuda") and has_bfloat16(device)
        return self.precision == "bfloat16"

    def precision_notes(self, device: str) -> list[str]:
        return [BFLOAT16_NOTE] if self.in_bfloat16(device) else []


def preset_steps(preset: str, tokens: int, window: int) -> int:
    """A small corpus gets fewer steps, because more epochs would only memorise it."""
    return min(PRESETS[preset], max(_MIN_STEPS, _MAX_EPOCHS * tokens // (BATCH * window)))


def make_plan(corpus: Corpus, settings: TrainingSettings, top: int = TOP, seed: int = 0) -> Plan:
    require_enough(corpus, settings.window)
    tokens, known = len(corpus.tokens), min(settings.vocabulary - 1, len(corpus.types))
    steps = settings.steps or preset_steps(settings.preset, tokens, settings.window)
    shape = Architecture(
        settings.blocks, settings.heads, settings.width, settings.window, known + 1
    )
    kept = min(max(top, MIN_KEPT), known)
    model = (asdict(shape), settings.softmax, settings.precision)
    key = digest(_METHOD_VERSION, corpus.fingerprint, model, steps, kept, seed)
    top = min(top, known)
    return Plan(shape, settings.softmax, settings.precision, steps, top, kept, seed, tokens, key)


# The share of NumPy's matmul speed that a whole run reaches. benchmarks/attention.py prints
# the estimate beside the time taken.
_EFFICIENCY = 0.4
_START_SECONDS = 8


def estimated_seconds(plan: Plan) -> float:
    """Estimate the time on this CPU, from a count of multiplications and a short timing."""
    shape = plan.shape
    blocks = shape.blocks * shape.width * (6 * shape.width + 2 * shape.window)
    output = shape.width * shape.vocabulary
    # A token uses about a sixth of the adaptive softmax; the optimiser visits every weight.
    used = output / 6 if plan.softmax == "adaptive" else output
    step = 3 * BATCH * shape.window * (blocks + used) + 100 * output
    scored = len(EVALUATIONS) * min(CURVE_TOKENS, plan.tokens / 10) + min(
        FINAL_TOKENS, plan.tokens / 10
    )
    summed = 2 * plan.tokens + len(EVALUATIONS) * min(plan.tokens, plan.sample_tokens)
    per_window = shape.window * blocks if shape.blocks > 1 else 150 * shape.heads * shape.window**2
    multiplications = plan.steps * step + scored * (blocks + output) + summed * per_window
    return _START_SECONDS + multiplications / (_EFFICIENCY * multiplications_per_second())
