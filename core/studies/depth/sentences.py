"""What a sweep shows, in sentences computed from it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

import pandas as pd

from ...store.manifest import command_line
from ...wording import counted, first_few
from ..phrases import listed
from ..result import cached_per_result
from . import training_budgets
from .analysis.choosing import baselines, criterion, design_name, trained, within_budget
from .analysis.noise import DESIGN, Difference, Scores, SeedNoise
from .analysis.verdicts import SMALL
from .headings import STATES, with_headings
from .result import DepthResult
from .settings import DepthSettings
from .training_budgets import Trend

SHARP = f"A sharp or quick change means one of over {SMALL:g} BLEU."


def unfinished(result: DepthResult) -> list[str]:
    """A sentence on the models that have not trained, if there are any."""
    counts = result.table["status"].value_counts()
    parts = [f"{counts[state]} {phrase}" for state, phrase in STATES.items() if state in counts]
    return [f"Of {counted(len(result.table), 'model')}: {', '.join(parts)}."] if parts else []


def _spelt_out(design: pd.Series) -> str:
    """A design's name, as it is first written on a screen."""
    encoder, decoder = (counted(design[name], f"{name} layer") for name in ("encoder", "decoder"))
    return f"{encoder} and {decoder} ({design_name(design)})"


def _score(designs: pd.DataFrame, design: pd.Series) -> str:
    if criterion(designs) == "chrf":
        return f"{design['chrf']:.1f} chrF (the sentences are too short for BLEU)"
    return f"{design['bleu']:.1f} BLEU"


def _gap(value: float) -> str:
    """How one score stands to another, as in "scores 1.0 BLEU above"."""
    if round(value, 1) == 0:
        return "the same as"
    return f"{abs(value):.1f} BLEU {'above' if value > 0 else 'below'}"


def _is_within_noise(found: Difference) -> bool:
    """Without a second seed, that cannot be told."""
    return found.seed_margin is not None and abs(found.value) <= found.margin


def _with_margin(found: Difference) -> str:
    """A margin that leaves out the seeds would look like a test, so none is given."""
    margin = "" if found.seed_margin is None else f" ± {found.margin:.1f}"
    return f"{found.value:+z.1f}{margin}"


def failures(result: DepthResult) -> list[str]:
    """A sentence that names the models that failed to train, if there are any."""
    names = []
    for _, cell in result.table[result.table["status"] == "failed"].iterrows():
        pair = f" on {cell['pair']}" if len(result.pairs) > 1 else ""
        names.append(
            f"{design_name(cell)}{pair} with seed {cell['seed']} ({cell['bleu']:.1f} BLEU)"
        )
    return [f"Failed to train, and so not counted: {first_few(names, 4)}."] if names else []


def failed_seeds(scores: Scores, design: pd.Series) -> list[str]:
    """A warning for a comparison, if any of this design's seeds failed to train."""
    if not design["failed"]:
        return []
    same = (scores.cells[DESIGN] == design[DESIGN]).all(axis=1)
    failed = scores.cells["seed"][same & (scores.cells["status"] == "failed")].tolist()
    named = f"{'seeds' if len(failed) > 1 else 'seed'} {listed(failed)}"
    outcome = "its other seeds are compared"
    if design["failed"] == design["seeds"]:
        outcome = "its score says nothing about its depths"
    return [f"{design_name(design)} failed to train with {named}, so {outcome}."]


def _lead_over_baseline(scores: Scores, designs: pd.DataFrame) -> Difference | None:
    """None if the sweep has no 6+6 model, or if that is the best."""
    top, usual = within_budget(designs).iloc[0], baselines(designs)
    if usual.empty or usual.index[0] == top.name:
        return None
    return scores.difference(scores.of(top), scores.of(usual.iloc[0]))


def best(result: DepthResult, pair: str) -> str:
    if (designs := result.scores.designs_of(pair)).empty:
        return f"No {pair} model has a score{' yet' if result.pending else ''}."
    steps = counted(result.steps(pair), "step")
    if trained(designs).empty:
        return f"No {pair} model has learned to translate in {steps}. Train them for more steps."
    top = within_budget(designs).iloc[0]
    sentence = (
        f"After {steps}, the best {pair} model has {_spelt_out(top)}. It scores "
        f"{_score(designs, top)}"
    )
    if criterion(designs) == "chrf":
        return f"{sentence}."
    if top["bleu"] <= (copying := result.pairs[pair]["copy_bleu"]):
        return (
            f"After {steps}, no {pair} model beats simply copying the source: the best scores "
            f"{_score(designs, top)}, against {copying:.1f}. Give more text, or train for longer."
        )
    if (found := _lead_over_baseline(result.scores, designs)) is None:
        return f"{sentence}, where copying the source scores {copying:.1f}."
    noise = ", a gap that is within noise" if _is_within_noise(found) else ""
    return f"{sentence}: {_gap(found.value)} the usual 6+6{noise}."


def about_best(result: DepthResult, pair: str) -> list[str]:
    """The notes that go with `best`."""
    if trained(designs := result.scores.designs_of(pair)).empty:
        return []
    notes = ["The best is chosen on the dev sentences, and scored on separate test sentences."]
    score = criterion(designs)
    top, highest = within_budget(designs).iloc[0], trained(designs).nlargest(1, score).iloc[0]
    if round(highest[score], 1) > round(top[score], 1):
        notes.append(
            f"{design_name(highest)} scores higher on those ({highest[score]:.1f}), but choosing "
            "by the test would flatter the winner."
        )
    if score == "bleu" and (found := _lead_over_baseline(result.scores, designs)):
        margin = "" if found.seed_margin is None else " (95% margin)"
        notes.append(
            f"Its gap to 6+6 is {_with_margin(found)} BLEU{margin}. Copying the source scores "
            f"{result.pairs[pair]['copy_bleu']:.1f}."
        )
    return [" ".join([*notes, seeds(result.scores.noise)])]


def evidence(test: Mapping[Any, Any]) -> str:
    """What a row of `verdicts` compared, and how that came out."""
    if pd.isna(test["difference"]):
        return f"{test['comparison'].capitalize()}."
    first, second = (test[side].replace("mean", "the mean") for side in ("first", "second"))
    stand_in = ", in pre-norm, since post-norm failed to train" if test["norm"] == "pre" else ""
    return (
        f"{first.capitalize()} is {_gap(test['difference'])} {second} (± {test['margin']:.1f})"
        f"{stand_in}."
    )


def seeds(noise: SeedNoise | None) -> str:
    if noise is None:
        return "Each model was trained with only one seed, so a small lead may be luck."
    return f"Another seed typically moves a score by {noise.deviation:.2f} BLEU."


def budget(scores: Scores, fitting: pd.DataFrame) -> str:
    """`fitting` is from `within_budget`."""
    if fitting.empty:
        return "No model fits these limits on size and speed, of those that learned to translate."
    top = fitting.iloc[0]
    sentence = (
        f"Within these limits on size and speed, the best model has {_spelt_out(top)}, and scores "
        f"{_score(fitting, top)}."
    )
    if criterion(fitting) == "chrf" or len(fitting) == 1:
        return sentence
    if scores.noise is None:
        return f"{sentence} With one seed each, its lead may be luck."
    others = [scores.lead(fitting.index[0], row) for row in fitting.index[1:]]
    beaten = sum(found.value > found.margin for found in others)
    return f"{sentence} It clearly beats {beaten} of {counted(len(others), 'other')}."


def costs(fitting: pd.DataFrame) -> list[str]:
    """The note that goes with `budget`."""
    if fitting.empty:
        return []
    top = fitting.iloc[0]
    return [
        f"The best model has {top['parameters']:,.0f} parameters, and decodes {top['speed']:,.0f} "
        f"tokens a second. It was chosen for its {top[f'dev_{criterion(fitting)}']:.1f} on the dev "
        "sentences; the score above is on the test sentences."
    ]


def comparison(one: pd.Series, other: pd.Series, found: Difference) -> str:
    sentence = f"The model with {_spelt_out(one)} scores {_gap(found.value)} {design_name(other)}."
    if found.seed_margin is None:
        return f"{sentence} With one seed each, that may be luck."
    if _is_within_noise(found):
        return f"{sentence} That could be luck, which can move the gap by {found.margin:.1f}."
    return f"{sentence} That is beyond noise: luck can move the gap by only {found.margin:.1f}."


def kinds_of_luck(found: Difference) -> str:
    """The note that goes with `comparison`."""
    sentence = (
        f"The lead is {found.value:+z.2f} BLEU. Other test sentences could make it "
        f"{found.low:+z.2f} to {found.high:+z.2f} (paired bootstrap, p = {found.p:.3f})."
    )
    if found.seed_margin is None:
        return sentence
    return (
        f"{sentence} That leaves out the training seed, which can move it by "
        f"{found.seed_margin:.2f}. The two kinds of luck together give a 95% margin of "
        f"± {found.margin:.2f}."
    )


def standing(steps: int, found: Difference, one: str, other: str) -> str:
    """Say which of two designs, given by their names, leads after so many steps."""
    after = f"After {counted(steps, 'step')}"
    if _is_within_noise(found) or round(found.value, 1) == 0:
        return f"{after}, {one} and {other} are tied."
    ahead, behind = (one, other) if found.value > 0 else (other, one)
    return f"{after}, {ahead} leads {behind} by {abs(found.value):.1f} BLEU."


def standings(found: Trend, one: str, other: str) -> str:
    """The same, for each of the two longest trainings."""
    last = list(found.differences.items())[-2:]
    return " ".join(standing(steps, gap, one, other) for steps, gap in last)


def trend(found: Trend, one: str, other: str) -> str:
    """Say whether the comparison of two designs, given by their names, has settled."""
    if not found.differences:
        return f"No sweep has trained both {one} and {other}."
    if found.change is None:
        outlook = "No other length of training was tried, and a longer one could change that."
    elif not found.has_seed_noise:
        outlook = "With one seed each, any change may be luck."
    elif found.is_moving:
        outlook = "The gap is still moving, so more training could change it again."
    else:
        outlook = "So far the gap is steady."
    return f"{standings(found, one, other)} {outlook}"


def gaps(found: Trend, one: str, other: str) -> str:
    """The figures behind `trend`, which must have at least one difference."""
    each = (f"{_with_margin(d)} after {counted(n, 'step')}" for n, d in found.differences.items())
    sentence = f"In test BLEU, the lead of {one} over {other} is {listed(each)}."
    if not found.has_seed_noise:
        return sentence
    change = " It last changed by {:+z.1f} ± {:.1f}.".format(*found.change) if found.change else ""
    return f"{sentence}{change} Each ± is a 95% margin, for test sentences and seeds."


def speed_up(table: pd.DataFrame, one: str, other: str) -> str:
    """How many times as fast as another a design of `by_budget` decodes.

    Each sweep timed its own decoders, so their range shows how rough one timing is.
    """
    speeds = table.pivot(index="steps", columns="design", values="speed")
    ratios = (speeds[one] / speeds[other]).agg(["min", "max"])
    return " to ".join(dict.fromkeys(f"{ratio:.1f}" for ratio in ratios))


def faster(table: pd.DataFrame, one: str, other: str) -> str:
    """Say which of two designs of `by_budget` decodes faster."""
    names, speeds = training_budgets.design_names(table), table.groupby("design")["speed"].mean()
    slow, fast = sorted((one, other), key=speeds.__getitem__)
    return f"{names[fast]} decodes {speed_up(table, fast, slow)} times as fast as {names[slow]}."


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
    return [f"Longer training may change this ranking. {standings(found, one, other)}"]


def longer_sweep(result: DepthResult, pair: str, designs: list[str]) -> str:
    """The command that trains these designs, given by their keys, for four times the steps."""
    settings = cast(DepthSettings, result.repeat_settings)
    norms = {key.split("-")[1] for key in designs}
    cells = [f"{key.replace('-', ':')}:{pair}" for key in designs]
    if len(norms) == 1 and len(result.pairs) == 1 and ":" not in "".join(map(str, settings.cells)):
        cells, settings = [key.split("-")[0] for key in designs], replace(settings, norms=[*norms])
    longer = replace(
        settings,
        cells=cells,
        experiments=[],
        seeds=["0", "1", "2"],
        steps=4 * result.steps(pair),
    )
    return command_line(["sweep", *longer.arguments()])


def summary(result: DepthResult) -> list[str]:
    scores = ["dev_bleu", "bleu", *(["dev_chrf", "chrf"] if "dev_chrf" in result.table else [])]
    table = with_headings(result.table[[*DESIGN, "seed", "status", *scores]])
    lines = table.to_string(index=False, float_format="{:.1f}".format, na_rep="-").splitlines()
    winners = [best(result, pair) for pair in result.pairs]
    return [*lines, *unfinished(result), *failures(result), *winners, seeds(result.scores.noise)]
