"""What a sweep shows, in sentences computed from it."""

import pandas as pd

from .cells import EXPERIMENTS
from .choosing import baselines, criterion, design_name, within_budget
from .noise import Difference, Scores, SeedNoise
from .result import DepthResult

_STATES = {"pending": "pending", "diverged": "diverged", "failed": "failed to train"}


def unfinished(result: DepthResult) -> list[str]:
    """A sentence on the models that have not trained, if there are any."""
    counts = result.table["status"].value_counts()
    parts = [f"{counts[state]} {phrase}" for state, phrase in _STATES.items() if state in counts]
    return [f"Of {len(result.table)} models: {', '.join(parts)}."] if parts else []


def outside_experiments(result: DepthResult) -> list[str]:
    """A sentence on the models that the four experiments' charts do not show, if there are any."""
    charted = {depths for _, every in EXPERIMENTS.values() for depths in every}
    others = sorted({(r["encoder"], r["decoder"]) for r in result.records} - charted)
    names = ", ".join(f"{e}+{d}" for e, d in others[:8]) + (" and more" if others[8:] else "")
    return [f"Not in Li and Luo's experiments: {names}. See Grid and cost."] if others else []


def _spelt_out(design: pd.Series) -> str:
    """A design's name, as it is first written on a screen."""
    encoder, decoder = design["encoder"], design["decoder"]
    return f"{encoder} encoder + {decoder} decoder layers ({design_name(design)})"


def _by_chrf(design: pd.Series) -> str:
    return f"{design['chrf']:.1f} test chrF. The sentences are too short for BLEU."


def best(result: DepthResult, pair: str) -> str:
    scores = result.scores
    if (designs := scores.designs_of(pair)).empty:
        return f"No {pair} model has a score."
    top = within_budget(designs).iloc[0]
    if criterion(designs) == "chrf":
        return f"The best {pair} model on dev has {_spelt_out(top)}: {_by_chrf(top)}"
    sentence = f"The best {pair} model on dev has {_spelt_out(top)}: {top['bleu']:.1f} test BLEU"
    usual = baselines(designs)
    if len(usual) and usual.index[0] != top.name:
        found = scores.difference(scores.of(top), scores.of(usual.iloc[0]))
        sentence += f", {found.value:+.1f} ± {found.margin:.1f} against the 6+6 baseline"
    return f"{sentence}. Copying the source scores {result.pairs[pair]['copy_bleu']:.1f}."


def seeds(noise: SeedNoise | None) -> str:
    if noise is None:
        return "No model has a second seed, so seed noise is unknown and margins are too narrow."
    return (
        f"Between seeds, BLEU has a standard deviation of {noise.deviation:.2f} "
        f"({noise.freedom} degrees of freedom)."
    )


def budget(scores: Scores, fitting: pd.DataFrame) -> str:
    """`fitting` is from `within_budget`."""
    if fitting.empty:
        return "No model fits this budget."
    top = fitting.iloc[0]
    if criterion(fitting) == "chrf":
        return f"Within this budget the best on dev has {_spelt_out(top)}: {_by_chrf(top)}"
    others = [
        scores.difference(scores.of(top), scores.of(d)) for _, d in fitting.iloc[1:].iterrows()
    ]
    sentence = (
        f"Within this budget the best on dev has {_spelt_out(top)}: {top['dev_bleu']:.1f} dev and "
        f"{top['bleu']:.1f} test BLEU, {top['parameters']:,.0f} parameters, {top['speed']:,.0f} "
        "tokens per second."
    )
    if others:
        beaten = sum(found.value > found.margin for found in others)
        sentence += f" On test, it beats {beaten} of the other {len(others)} by more than noise."
    return sentence


def comparison(one: pd.Series, other: pd.Series, found: Difference) -> str:
    sentence = (
        f"The model with {_spelt_out(one)} scores {found.value:+.2f} BLEU against "
        f"{design_name(other)} (paired bootstrap: {found.low:+.2f} to {found.high:+.2f}, "
        f"p = {found.p:.3f}). "
    )
    if found.seed_margin is None:
        return f"{sentence}Seed noise is unknown, since no model has a second seed."
    verdict = "beyond" if abs(found.value) > found.margin else "within"
    return (
        f"{sentence}Seeds alone can give ± {found.seed_margin:.2f}, and both together ± "
        f"{found.margin:.2f}: the difference is {verdict} noise."
    )


def summary(result: DepthResult) -> list[str]:
    chrf = ["dev_chrf", "chrf"] if "dev_chrf" in result.table else []
    table = result.table[
        ["pair", "encoder", "decoder", "norm", "seed", "status", "dev_bleu", "bleu", *chrf]
    ]
    lines = table.to_string(index=False, float_format="{:.1f}".format, na_rep="-").splitlines()
    winners = [best(result, pair) for pair in result.pairs]
    return [*lines, *unfinished(result), *winners, seeds(result.scores.noise)]
