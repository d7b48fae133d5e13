"""Each study at its usual size and at ten times that: `python -m benchmarks.scale [STUDY...]`.

It prints each stage's seconds and the peak memory. The large inputs are ten copies of the usual
ones; `parts` deals Shakespeare's plays to 50 folders.
Training is cut to a few steps, and k-means to one seed of the ten.
It runs on Linux and macOS.
"""

import os
import resource
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from core import analyse_attention, analyse_layers, run_sweep
from core.inputs.loading import load_corpus, load_parallel, load_table
from core.measures import effort
from core.progress import Progress

_STEPS, _PARTS = 20, 50


def shuffled_plays(copies: int) -> Iterator[str]:
    """Deal Shakespeare's lines at random to as many texts as plays, so that none is a copy."""
    plays, generator = load_corpus(["shakespeare"]), np.random.default_rng(0)
    lines = plays.text.splitlines()
    for _ in range(copies):
        for own in np.array_split(generator.permutation(len(lines)), len(plays.documents)):
            yield "\n".join(lines[at] for at in own)


def _write(study: str, copies: int, folder: Path) -> None:
    if study == "layers":
        rows = pd.DataFrame(
            asdict(word) | {"context": f"{word.context} {copy}"}  # Or a copy would not be run.
            for copy, word in product(range(copies), load_table("wordnet4").items)
        )
        rows[["word", "context", "label", "start"]].to_csv(folder / "words.csv", index=False)
    elif study in ("attention", "parts"):
        for at, text in enumerate(shuffled_plays(copies)):
            (part := folder / f"part-{at % _PARTS}").mkdir(exist_ok=True)
            (part / f"{at}.txt").write_text(text, "utf-8")
    else:
        for split, pairs in load_parallel("multi30k", "de", "en").splits.items():
            for language, lines in zip(("de", "en"), zip(*pairs, strict=True), strict=True):
                text = "".join(f"{line}\n" for line in lines)
                (folder / f"{split}.{language}").write_text(
                    text * (copies if split == "train" else 1)
                )


def _run(study: str, folder: Path, progress: Progress) -> str:
    if study == "layers":
        effort.SEEDS = 1
        return analyse_layers(
            folder / "words.csv", "FacebookAI/roberta-large", progress=progress
        ).id
    if study == "attention":
        return analyse_attention(folder, steps=_STEPS, progress=progress).id
    if study == "parts":
        return analyse_attention(folder, by="folder", steps=_STEPS, progress=progress).id
    return run_sweep(
        folder, "de", "en", preset="cpu", cells="3x3", steps=_STEPS, progress=progress
    ).id


def profile(study: str, folder: Path) -> tuple[str, dict[str, float]]:
    """The result's id; and the seconds of each stage, with the peak memory."""
    spent, stage, since = Counter[str](), "Reading", time.perf_counter()

    def note(name: str, done: int = 0, total: int = 0) -> None:
        nonlocal stage, since
        spent[stage] += round(1000 * (time.perf_counter() - since))
        stage, since = name.partition(":")[0], time.perf_counter()

    identifier = _run(study, folder, note)
    note("")
    # Only a sweep has workers. Any other child is a brief fork, which counts our own pages again.
    own = [resource.RUSAGE_SELF, *[resource.RUSAGE_CHILDREN] * (study == "depth")]
    peak = sum(resource.getrusage(who).ru_maxrss for who in own)
    gigabytes = peak / (1e9 if sys.platform == "darwin" else 1e6)
    return identifier, {name: ms / 1000 for name, ms in spent.items()} | {"Peak GB": gigabytes}


def run(study: str, copies: int, parent: Path) -> tuple[str, dict[str, float]]:
    """`profile` a study, in a process of its own, on an input that is written under `parent`."""
    (folder := parent / f"{study}-{copies}").mkdir()
    _write(study, copies, folder)
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(profile, study, folder).result()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LAYERSCOPE_HOME"] = scratch
        for name in sys.argv[1:] or ("layers", "attention", "parts", "depth"):
            columns = {f"{copies}×": run(name, copies, Path(scratch))[1] for copies in (1, 10)}
            print(f"\n{name}", pd.DataFrame(columns).round(1).to_string(), sep="\n", flush=True)
