"""Choosing among designs. Every choice goes by the dev set; the test set is only reported."""

import numpy as np
import pandas as pd


def design_name(design: pd.Series) -> str:
    return f"{design['encoder']}+{design['decoder']} {design['norm']}-norm"


def design_key(design: pd.Series) -> str:
    """A design as a URL writes it."""
    return f"{design['encoder']}x{design['decoder']}-{design['norm']}"


def trained(designs: pd.DataFrame) -> pd.DataFrame:
    """Leave out the designs whose every seed failed to train."""
    return designs[designs["failed"] < designs["seeds"]]


def drawn(designs: pd.DataFrame) -> pd.DataFrame:
    """The designs that a chart's scale must cover: those that trained, or all if none did."""
    return designs if (kept := trained(designs)).empty else kept


def baselines(designs: pd.DataFrame) -> pd.DataFrame:
    """Find the original Transformer's design: 6 encoder + 6 decoder layers, in post-norm."""
    designs = trained(designs)
    six = (designs["encoder"].to_numpy() == 6) & (designs["decoder"].to_numpy() == 6)
    return designs[six & (designs["norm"].to_numpy() == "post")]


def criterion(designs: pd.DataFrame) -> str:
    """The score to choose by: "bleu", or "chrf" if the sentences are too short for BLEU."""
    return "chrf" if "dev_chrf" in designs and designs["dev_chrf"].notna().all() else "bleu"


def pareto_front(designs: pd.DataFrame, cost: str) -> pd.DataFrame:
    """Find the designs that no cheaper one beats on dev. `cost` is parameters or speed."""
    score = f"dev_{criterion(designs)}"
    cheapest_first = trained(designs).sort_values([cost, score], ascending=[cost != "speed", False])
    best_before = cheapest_first[score].astype(float).cummax().shift(fill_value=-np.inf)
    return cheapest_first[cheapest_first[score] > best_before]


def within_budget(
    designs: pd.DataFrame, most_parameters: float = np.inf, least_speed: float = 0
) -> pd.DataFrame:
    """Find the designs that trained and are within a budget, the best first."""
    designs = trained(designs)
    fits = (designs["parameters"] <= most_parameters) & (designs["speed"] >= least_speed)
    score = f"dev_{criterion(designs)}"
    return designs[fits].sort_values([score, "parameters"], ascending=[False, True])


def default_rivals(designs: pd.DataFrame) -> list[pd.Series]:
    """Order the designs for a default comparison: the best, the baseline, then the rest."""
    ranked = within_budget(designs)
    failed = designs.sort_values("dev_bleu", ascending=False, kind="stable").index
    order = dict.fromkeys([*ranked.index[:1], *baselines(designs).index, *ranked.index, *failed])
    return [designs.loc[at] for at in order]


def budget_steps(values: pd.Series) -> list[int]:
    """List about fifty round figures that span these values, for a slider."""
    step = max(1, 10 ** int(np.floor(np.log10(max(values.max() - values.min(), 10) / 10))))
    return list(range(int(values.min()) // step * step, int(values.max()) + 2 * step, step))
