"""What a sweep shows, in sentences computed from it."""

import pandas as pd

from .cells import EXPERIMENTS
from .choosing import baselines, design_name, within_budget
from .noise import Difference, Scores, SeedNoise
from .result import DepthResult

_STATES = {"pending": "pending", "diverged": "diverged", "failed": "failed to train"}


def progress(result: DepthResult) -> str:
    """Empty if every cell trained."""
    counts = result.table["status"].value_counts()
    parts = [f"{counts[state]} {phrase}" for state, phrase in _STATES.items() if state in counts]
    return f"Of {len(result.table)} cells: {', '.join(parts)}." if parts else ""


def outside_experiments(result: DepthResult) -> str:
    """Empty if the paper's four charts show every cell."""
    charted = {depths for _, every in EXPERIMENTS.values() for depths in every}
    others = sorted({(r["encoder"], r["decoder"]) for r in result.records} - charted)
    names = ", ".join(f"{e}+{d}" for e, d in others[:8]) + " and more" * (len(others) > 8)
    return f"Not in the paper's experiments: {names}. See Grid and cost." if others else ""


def best(result: DepthResult, scores: Scores, pair: str) -> str:
    designs = scores.designs[scores.designs["pair"] == pair]
    if designs.empty:
        return f"No {pair} cell has a score."
    top = within_budget(designs).iloc[0]
    sentence = (
        f"The best {pair} cell on dev is {design_name(top)}, with {top['bleu']:.1f} test BLEU"
    )
    usual = baselines(designs)
    if len(usual) and usual.index[0] != top.name:
        found = scores.difference(scores.of(top), scores.of(usual.iloc[0]))
        sentence += f", {found.value:+.1f} ± {found.margin:.1f} against the 6+6 baseline"
    return f"{sentence}. Copying the source scores {result.pairs[pair]['copy_bleu']:.1f}."


def seeds(noise: SeedNoise | None) -> str:
    if noise is None:
        return "No cell has a second seed, so seed noise is unknown and the margins are too narrow."
    return (
        f"Between seeds, BLEU has a standard deviation of {noise.deviation:.2f} "
        f"({noise.freedom} degrees of freedom)."
    )


def budget(scores: Scores, fitting: pd.DataFrame) -> str:
    """`fitting` is from `within_budget`."""
    if fitting.empty:
        return "No cell fits this budget."
    top = fitting.iloc[0]
    others = [
        scores.difference(scores.of(top), scores.of(d)) for _, d in fitting.iloc[1:].iterrows()
    ]
    sentence = (
        f"Within this budget the best on dev is {design_name(top)}: {top['dev_bleu']:.1f} dev and "
        f"{top['bleu']:.1f} test BLEU, {top['parameters']:,.0f} parameters, {top['speed']:,.0f} "
        "pieces a second."
    )
    if others:
        beaten = sum(found.value > found.margin for found in others)
        sentence += f" On test, it beats {beaten} of the other {len(others)} by more than noise."
    return sentence


def comparison(one: pd.Series, other: pd.Series, found: Difference) -> str:
    sentence = (
        f"{design_name(one)} scores {found.value:+.2f} BLEU against {design_name(other)} (paired "
        f"bootstrap: {found.low:+.2f} to {found.high:+.2f}, p = {found.p:.3f}). "
    )
    if found.seed_margin is None:
        return f"{sentence}Seed noise is unknown, since no cell has a second seed."
    verdict = "beyond" if abs(found.value) > found.margin else "within"
    return (
        f"{sentence}Seeds alone can give ± {found.seed_margin:.2f}, and both together ± "
        f"{found.margin:.2f}: the difference is {verdict} noise."
    )


def summary(result: DepthResult) -> list[str]:
    scores = Scores(result)
    table = result.cells()[
        ["pair", "encoder", "decoder", "norm", "seed", "status", "dev_bleu", "bleu"]
    ]
    lines = table.to_string(index=False, float_format="{:.1f}".format, na_rep="-").splitlines()
    sentences = [progress(result), *(best(result, scores, pair) for pair in result.pairs)]
    return [*lines, *filter(None, sentences), seeds(scores.noise)]
