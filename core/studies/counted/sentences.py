"""What a trial of counted attention shows, in sentences computed from it."""

import pandas as pd

from .result import VARIANTS, CountedResult


def _against(result: CountedResult, other: str) -> str:
    gap, margin = result.difference("counted", other)
    word = "no different from" if abs(gap) <= margin else "worse than" if gap > 0 else "better than"
    name = "attention by distance" if other == "distance" else f"{other} attention"
    return f"{word} {name} ({gap:+.1f} ± {margin:.1f})"


def against_learned(result: CountedResult) -> str:
    mean = result.by_seed("perplexity")["counted"].mean()
    return f"Counted attention gives perplexity {mean:,.1f}, {_against(result, 'learned')}."


def against_baselines(result: CountedResult) -> str:
    return (
        f"It is {_against(result, 'uniform')}, and {_against(result, 'distance')}. Word "
        f"frequencies alone give {result.unigram_perplexity:,.1f}."
    )


def table(result: CountedResult) -> pd.DataFrame:
    """Each variant's mean over the seeds, and their range."""
    columns: dict[str, list[str]] = {"Attention": list(VARIANTS.values())}
    for score, heading, style in (
        ("perplexity", "Held-out perplexity", ",.1f"),
        ("accuracy", "Next-word accuracy", ".1%"),
        ("seconds", "Seconds of training", ",.1f"),
    ):
        columns[heading] = [
            f"{seeds.mean():{style}} ({seeds.min():{style}} to {seeds.max():{style}})"
            for _, seeds in result.by_seed(score).items()
        ]
    return pd.DataFrame(columns)


def summary(result: CountedResult) -> list[str]:
    lines = table(result).to_string(index=False).splitlines()
    notes = result.settings.softmax_notes
    return [against_learned(result), against_baselines(result), *notes, *lines]
