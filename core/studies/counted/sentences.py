"""What a trial of counted attention shows, in sentences computed from it."""

import pandas as pd

from .result import VARIANTS, CountedResult

_NAMES = {
    "learned": "learned attention",
    "distance": "attention by distance alone",
    "uniform": "uniform attention",
}


def _against(result: CountedResult, one: str, other: str) -> str:
    gap, margin = result.difference(one, other)
    word = "no different from" if abs(gap) <= margin else "worse than" if gap > 0 else "better than"
    return f"{word} {_NAMES[other]} ({gap:+z.1f} ± {margin:.1f})"


def _perplexity(result: CountedResult, variant: str) -> str:
    return f"{result.by_seed('perplexity')[variant].mean():,.1f}"


def replacement(result: CountedResult) -> str:
    """The variant that stands for replacing attention."""
    return "association" if result.has_association else "counted"


def against_learned(result: CountedResult) -> str:
    variant = replacement(result)
    name = "association and distance" if variant == "association" else "raw counts"
    return (
        f"Attention from {name} gives perplexity {_perplexity(result, variant)}, "
        f"{_against(result, variant, 'learned')}."
    )


def against_baselines(result: CountedResult) -> str:
    variant = replacement(result)
    raw = f"Raw counts give {_perplexity(result, 'counted')}. " if result.has_association else ""
    return (
        f"It is {_against(result, variant, 'distance')}, and {_against(result, variant, 'uniform')}"
        f". {raw}Word frequencies alone give {result.unigram_perplexity:,.1f}."
    )


def started_from_counts(result: CountedResult) -> list[str]:
    if not result.has_association:
        return []
    return [
        f"Learning that starts from association gives {_perplexity(result, 'started')}, "
        f"{_against(result, 'started', 'learned')}."
    ]


def findings(result: CountedResult) -> list[str]:
    return [against_learned(result), against_baselines(result), *started_from_counts(result)]


def table(result: CountedResult) -> pd.DataFrame:
    """Each variant's mean over the seeds, and their range."""
    columns: dict[str, list[str]] = {"Attention": [VARIANTS[name] for name in result.variants]}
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
    return [*findings(result), *notes, *lines]
