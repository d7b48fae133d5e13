"""Numbers in sentences."""


def counted(count: int, noun: str) -> str:
    """Write a number of things whose plural ends in s: 1 step, 1,200 steps."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
