"""Choosing among designs. Every choice goes by dev BLEU; the test set is only reported."""

import numpy as np
import pandas as pd


def design_name(design: pd.Series) -> str:
    return f"{design['encoder']}+{design['decoder']} {design['norm']}-norm"


def design_key(design: pd.Series) -> str:
    """A design as a URL writes it."""
    return f"{design['encoder']}x{design['decoder']}-{design['norm']}"


def baselines(designs: pd.DataFrame) -> pd.DataFrame:
    """Find the original Transformer's design: 6 encoder + 6 decoder layers, in post-norm."""
    six = (designs["encoder"].to_numpy() == 6) & (designs["decoder"].to_numpy() == 6)
    return designs[six & (designs["norm"].to_numpy() == "post")]


def pareto_front(designs: pd.DataFrame, cost: str) -> pd.DataFrame:
    """Find the designs that no cheaper one beats on dev BLEU. `cost` is parameters or speed."""
    cheapest_first = designs.sort_values([cost, "dev_bleu"], ascending=[cost != "speed", False])
    best_before = cheapest_first["dev_bleu"].astype(float).cummax().shift(fill_value=-np.inf)
    return cheapest_first[cheapest_first["dev_bleu"] > best_before]


def within_budget(
    designs: pd.DataFrame, most_parameters: float = np.inf, least_speed: float = 0
) -> pd.DataFrame:
    """Find the designs within a budget, the best first."""
    fits = (designs["parameters"] <= most_parameters) & (designs["speed"] >= least_speed)
    return designs[fits].sort_values(["dev_bleu", "parameters"], ascending=[False, True])


def default_rivals(designs: pd.DataFrame) -> list[pd.Series]:
    """Order the designs for a default comparison: the best, the baseline, then the rest."""
    ranked = within_budget(designs)
    order = dict.fromkeys([ranked.index[0], *baselines(designs).index, *ranked.index])
    return [designs.loc[at] for at in order]


def budget_steps(values: pd.Series) -> list[int]:
    """List about fifty round figures that span these values, for a slider."""
    step = max(1, 10 ** int(np.floor(np.log10(max(values.max() - values.min(), 10) / 10))))
    return list(range(int(values.min()) // step * step, int(values.max()) + 2 * step, step))
