"""A corpus of two kinds of document, which use one word in two ways."""

import numpy as np

NEIGHBOURS = {"money": ("loan", "money", "credit"), "rivers": ("river", "muddy", "steep")}
FILLERS = ["old", "new", "small", "quiet", "busy", "grey", "near", "far"]


def document(kind, seed, sentences=30):
    generator = np.random.default_rng([seed, len(kind)])
    pick = generator.choice
    return " ".join(
        f"The {pick(FILLERS)} {pick(NEIGHBOURS[kind])} bank "
        f"was {pick(FILLERS)} and {pick(FILLERS)}."
        for _ in range(sentences)
    )


def write_kinds(folder, documents=5):
    """A folder for each kind."""
    for kind in NEIGHBOURS:
        (folder / kind).mkdir(parents=True)
        for seed in range(documents):
            (folder / kind / f"{kind}-{seed}.txt").write_text(document(kind, seed), "utf-8")
    return folder


def iramuteq(documents=5):
    return "\n".join(
        f"**** *kind_{kind} *year_{1990 + seed}\n{document(kind, seed)}\n"
        for seed in range(documents)
        for kind in NEIGHBOURS
    )
