"""What a trial of counted attention shows, in sentences computed from it."""

import pandas as pd

from ...wording import counted
from ..phrases import listed
from .result import VARIANTS, CountedResult

_ASSOCIATION = "Two words' association is how much more often than chance they occur together."
_NAMES = {
    "learned": "learned attention",
    "distance": "distance alone",
    "uniform": "equal attention to every word",
}


def _how_well(result: CountedResult, one: str, other: str) -> str:
    gap, margin = result.difference(one, other)
    word = "as well as" if abs(gap) <= margin else "worse than" if gap > 0 else "better than"
    return f"does {word} {_NAMES[other]}"


def _perplexity(result: CountedResult, variant: str) -> str:
    return f"{result.by_seed('perplexity')[variant].mean():,.1f}"


def replacement(result: CountedResult) -> str:
    """The variant that stands for replacing attention."""
    return "association" if result.has_association else "counted"


def against_learned(result: CountedResult) -> str:
    variant = replacement(result)
    name = "co-occurrence and distance" if variant == "association" else "raw counts"
    return (
        f"Attention that is set by {name} {_how_well(result, variant, 'learned')}. After "
        f"{counted(result.settings.steps or 0, 'step')} its perplexity is "
        f"{_perplexity(result, variant)}, against {_perplexity(result, 'learned')} "
        "(lower is better)."
    )


def against_baselines(result: CountedResult) -> str:
    variant = replacement(result)
    distance, uniform = (
        f"{_how_well(result, variant, other)} ({_perplexity(result, other)})"
        for other in ("distance", "uniform")
    )
    raw = f"Raw counts give {_perplexity(result, 'counted')}. " if result.has_association else ""
    return (
        f"Fixed attention {distance}, and {uniform}. {raw}Guessing from word frequency alone gives "
        f"{result.unigram_perplexity:,.1f}."
    )


def started_from_counts(result: CountedResult) -> list[str]:
    if not result.has_association:
        return []
    gap, margin = result.difference("started", "learned")
    return [
        "Attention that starts from word association, and then learns, "
        f"{_how_well(result, 'started', 'learned')} that starts at random: perplexity "
        f"{_perplexity(result, 'started')}, against {_perplexity(result, 'learned')} (a gap of "
        f"{gap:+z.1f} ± {margin:.1f})."
    ]


def margins(result: CountedResult) -> str:
    variant = replacement(result)
    gaps = {name: result.difference(variant, other) for other, name in _NAMES.items()}
    each = (f"{gap:+z.1f} ± {margin:.1f} against {name}" for name, (gap, margin) in gaps.items())
    return f"With 95% margins over the seeds, fixed attention's gap is {listed(each)}."


def details(result: CountedResult) -> list[str]:
    """The notes that go with `against_learned`."""
    return [
        *([_ASSOCIATION] if result.has_association else []),
        against_baselines(result),
        margins(result),
        *started_from_counts(result),
        *result.settings.softmax_notes,
    ]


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
    return [against_learned(result), *details(result), *lines]
