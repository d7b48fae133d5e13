"""The notes stored with a sweep: what a reader should know before comparing its scores."""

from collections import Counter
from collections.abc import Iterator

from ...models.hardware.devices import kind_of
from ...models.options import BFLOAT16_NOTE
from .recipes import MAX_TOKENS
from .result import Facts

_BUSY = 0.3


def on_data(facts: Facts) -> Iterator[str]:
    for pair, own in facts["pairs"].items():
        if dropped := [f"{n:,} in {split}" for split, n in own["dropped"].items() if n]:
            yield f"{pair}: pairs dropped for an empty side: {', '.join(dropped)}."
        if count := own["too_long"]:
            yield f"{pair}: training pairs dropped for having over {MAX_TOKENS} tokens: {count:,}."
        if own["too_short_for_bleu"]:
            yield (
                f"{pair}: BLEU needs sentences of four tokens, and most of these are shorter, so "
                "it says little here. The best model is chosen by chrF."
            )
        if count := own["test_in_training"]:
            yield f"{pair}: test pairs that also occur in training: {count:,} of {own['test']:,}."


def on_training(facts: Facts) -> Iterator[str]:
    if tokens := facts["recipe"]["batch_tokens"]:
        yield (
            f"A batch has up to {tokens:,} tokens, in place of the preset's "
            f"{facts['recipe']['batch_sentences']} sentences. That changes the scores."
        )
    if (busy := facts["timing"]["busy"]) > _BUSY:
        yield f"The machine was {busy:.0%} busy when decoding was timed, so speeds are rough."
    trained = [record for record in facts["cells"] if "precision" in record]
    ways = Counter((record["precision"], kind_of(record["device"])) for record in trained)
    if len(ways) > 1:
        listed = ", ".join(f"{n} in {kind} on {device}" for (kind, device), n in ways.items())
        yield (
            f"The models were trained in different ways: {listed}. So their training times cannot "
            "be compared. Decoding speeds can."
        )
    if any(precision == "bfloat16" for precision, _ in ways):
        yield BFLOAT16_NOTE
