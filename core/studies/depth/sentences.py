"""What a sweep shows, in sentences computed from it."""

from dataclasses import replace
from typing import cast

import pandas as pd

from ...store.manifest import command_line
from ...wording import counted, first_few
from ..result import cached_per_result
from . import training_budgets
from .analysis.choosing import baselines, criterion, design_name, trained, within_budget
from .analysis.noise import Difference, Scores, SeedNoise
from .cells import EXPERIMENTS
from .result import DepthResult
from .settings import DepthSettings
from .training_budgets import Trend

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
    names = first_few([f"{e}+{d}" for e, d in others], 8)
    return [f"Not in Li and Luo's experiments: {names}. See Grid and cost."] if others else []


def _spelt_out(design: pd.Series) -> str:
    """A design's name, as it is first written on a screen."""
    encoder, decoder = design["encoder"], design["decoder"]
    return f"{encoder} encoder + {decoder} decoder layers ({design_name(design)})"


def _by_chrf(design: pd.Series) -> str:
    return f"{design['chrf']:.1f} test chrF. The sentences are too short for BLEU."


def _with_margin(found: Difference) -> str:
    """A margin that leaves out the seeds would look like a test, so none is given."""
    margin = "" if found.seed_margin is None else f" ± {found.margin:.1f}"
    return f"{found.value:+z.1f}{margin}"


def failures(result: DepthResult) -> list[str]:
    """A sentence that names the models that failed to train, if there are any."""
    failed = result.table[result.table["status"] == "failed"]
    names = [f"{design_name(cell)} ({cell['bleu']:.1f} BLEU)" for _, cell in failed.iterrows()]
    listed = first_few(names, 4)
    return [f"Failed to train, and left out of verdicts and choices: {listed}."] if names else []


def best(result: DepthResult, pair: str) -> str:
    scores = result.scores
    if (designs := scores.designs_of(pair)).empty:
        return f"No {pair} model has a score."
    if trained(designs).empty:
        return f"Every scored {pair} model failed to train, so none is best. Give them more steps."
    top = within_budget(designs).iloc[0]
    named = f"With {result.steps(pair):,} steps, the best {pair} model on dev has {_spelt_out(top)}"
    if criterion(designs) == "chrf":
        return f"{named}: {_by_chrf(top)}"
    sentence = f"{named}: {top['bleu']:.1f} test BLEU"
    usual = baselines(designs)
    if len(usual) and usual.index[0] != top.name:
        found = scores.difference(scores.of(top), scores.of(usual.iloc[0]))
        sentence += f", {_with_margin(found)} against the 6+6 baseline"
    return f"{sentence}. Copying the source scores {result.pairs[pair]['copy_bleu']:.1f}."


def seeds(noise: SeedNoise | None) -> str:
    if noise is None:
        return "No model has a second seed, so seed noise is unknown and no model is said to win."
    return (
        f"Between seeds, BLEU has a standard deviation of {noise.deviation:.2f} "
        f"({counted(noise.freedom, 'degree')} of freedom)."
    )


def budget(scores: Scores, fitting: pd.DataFrame) -> str:
    """`fitting` is from `within_budget`."""
    if fitting.empty:
        return "No model fits this budget. Those that failed to train are left out."
    top = fitting.iloc[0]
    if criterion(fitting) == "chrf":
        return f"Within this budget the best on dev has {_spelt_out(top)}: {_by_chrf(top)}"
    others = [scores.lead(fitting.index[0], row) for row in fitting.index[1:]]
    sentence = (
        f"Within this budget the best on dev has {_spelt_out(top)}: {top['dev_bleu']:.1f} dev and "
        f"{top['bleu']:.1f} test BLEU, {top['parameters']:,.0f} parameters, {top['speed']:,.0f} "
        "tokens per second."
    )
    if others and scores.noise is None:
        sentence += " With one seed each, its lead may be luck."
    elif others:
        beaten = sum(found.value > found.margin for found in others)
        sentence += f" On test, it beats {beaten} of the other {len(others)} by more than noise."
    return sentence


def comparison(one: pd.Series, other: pd.Series, found: Difference) -> str:
    sentence = (
        f"The model with {_spelt_out(one)} scores {found.value:+z.2f} BLEU against "
        f"{design_name(other)} (paired bootstrap: {found.low:+z.2f} to {found.high:+z.2f}, "
        f"p = {found.p:.3f}). "
    )
    if found.seed_margin is None:
        return f"{sentence}Seed noise is unknown, since no model has a second seed."
    verdict = "beyond" if abs(found.value) > found.margin else "within"
    return (
        f"{sentence}Seeds alone can give ± {found.seed_margin:.2f}, and both together ± "
        f"{found.margin:.2f}: the difference is {verdict} noise."
    )


def trend(found: Trend, one: str, other: str) -> str:
    """Say whether the comparison of two designs, given by their names, has settled."""
    if not found.differences:
        return f"No sweep has trained both {one} and {other}."
    figures = [f"{_with_margin(d)} after {steps:,}" for steps, d in found.differences.items()]
    sentence = f"In test BLEU, {one} minus {other} is {', and '.join(figures)} steps."
    if found.change is None:
        return f"{sentence} That is the only budget tried, so longer training could reverse it."
    if not found.has_seed_noise:
        return f"{sentence} Seed noise is unknown, so that change may or may not be luck."
    change = "{:+z.1f} ± {:.1f}".format(*found.change)
    if found.is_moving:
        return f"{sentence} It is unsettled: the last change is larger than noise ({change})."
    return f"{sentence} So far it is steady: the change is within noise ({change})."


def speed_up(table: pd.DataFrame, one: str, other: str) -> str:
    """How many times as fast as another a design of `by_budget` decodes.

    Each sweep timed its own decoders, so their range shows how rough one timing is.
    """
    speeds = table.pivot(index="steps", columns="design", values="speed")
    ratios = (speeds[one] / speeds[other]).agg(["min", "max"])
    return " to ".join(dict.fromkeys(f"{ratio:.1f}" for ratio in ratios))


@cached_per_result
def changed_by_longer_training(result: DepthResult, *others: DepthResult, pair: str) -> list[str]:
    """A warning if a comparison of a sweep's models moved in a longer one of the `others`."""
    sweeps, steps = (result, *others), result.steps(pair)
    if all(sweep.steps(pair) <= steps for sweep in sweeps):
        return []
    table = training_budgets.by_budget(sweeps, pair)
    if len(keys := training_budgets.best_followed(table)[:2]) < 2:
        return []
    found = training_budgets.trend(sweeps, pair, *keys)
    if not found.is_moving or steps not in list(found.differences)[:-1]:
        return []
    names = training_budgets.design_names(table)
    one, other = (names[key] for key in keys)
    return [f"Longer training changes the picture. {trend(found, one, other)}"]


def longer_sweep(result: DepthResult, pair: str, designs: list[str]) -> str:
    """The command that trains these designs, given by their keys, for four times the steps."""
    longer = replace(
        cast(DepthSettings, result.repeat_settings),
        cells=[f"{key.replace('-', ':')}:{pair}" for key in designs],
        experiments=[],
        seeds=["0", "1", "2"],
        steps=4 * result.steps(pair),
    )
    return command_line(["sweep", *longer.arguments()])


def summary(result: DepthResult) -> list[str]:
    chrf = ["dev_chrf", "chrf"] if "dev_chrf" in result.table else []
    table = result.table[
        ["pair", "encoder", "decoder", "norm", "seed", "status", "dev_bleu", "bleu", *chrf]
    ]
    lines = table.to_string(index=False, float_format="{:.1f}".format, na_rep="-").splitlines()
    winners = [best(result, pair) for pair in result.pairs]
    return [*lines, *unfinished(result), *failures(result), *winners, seeds(result.scores.noise)]
