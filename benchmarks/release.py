"""This code against a release, side by side: `python -m benchmarks.release CHECKOUT [PART...]`.

Both run on the same libraries, so the release's must be installed, as the test tools' are.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import numpy as np

from core import list_results
from core.environment import ROOT
from core.models.checkpoints import PRESETS

from . import scale, vectors
from .rows import Row, faster, timed
from .screens import ATTENTION, LAYERS, OTHERS, Changes, change_times
from .serving import charts, serving, visit

_ROUNDS = 3
Times = dict[str, list[float]]


def _side_by_side(release: Path, *screens: tuple[Changes, str]) -> tuple[Times, Times]:
    """Our times and the release's, by screen. The two make each change in turn.

    Every round has new servers, so that nothing is cached, and a change's time is its median.
    """
    rounds = []
    for _ in range(_ROUNDS):
        with ExitStack() as stack:
            servers = [stack.enter_context(serving("app.py", checkout=c)) for c in (ROOT, release)]
            visitors = [stack.enter_context(visit(address)) for _, address in servers]
            rounds.append(
                {
                    path: change_times(visitors, path, own, result)
                    for changes, result in screens
                    for path, own in changes.items()
                }
            )
    medians = {path: np.median([one[path] for one in rounds], axis=0) for path in rounds[0]}
    for path, times in medians.items():
        print(f"{path:20}", *(f"{1000 * a:.0f}/{1000 * b:.0f}" for a, b in times), file=sys.stderr)
    ours, theirs = ({path: list(times[:, n]) for path, times in medians.items()} for n in (0, 1))
    return ours, theirs


def _widget_row(work: str, ours: Times, theirs: Times) -> Row:
    (middle, high), (their_middle, their_high) = (
        1000 * np.percentile(np.concatenate(list(side.values())), [50, 95])
        for side in (ours, theirs)
    )
    return Row(
        work,
        f"{high:.0f} ms (median {middle:.0f})",
        f"{their_high:.0f} ms (median {their_middle:.0f})",
        f"{high / their_high:.2f}× as long",
        "0.5×",
        bool(high <= their_high / 2),
        f"{sum(map(len, ours.values()))} changes",
    )


def widgets(release: Path) -> Iterator[Row]:
    large = list_results().set_index("title")["id"]["roberta-large on wordnet4"]
    times = _side_by_side(release, (LAYERS, large), ({**ATTENTION, **OTHERS}, ""))
    yield _widget_row("A widget, at the 95th percentile", *times)


def large_widgets(release: Path) -> Iterator[Row]:
    """Both sides read the same two results, which this code computes."""
    with tempfile.TemporaryDirectory() as folder:
        layers, attention = (scale.run(s, 10, Path(folder))[0] for s in ("layers", "attention"))
        times = _side_by_side(release, (LAYERS, layers), (ATTENTION, attention))
    yield _widget_row("The same, at ten times the size", *times)


def first_views(release: Path) -> Iterator[Row]:
    """Each server has drawn another screen, so that its libraries are loaded."""
    for path in ("", "findings"):
        rounds = [[_first_view(one, path) for one in (ROOT, release)] for _ in range(_ROUNDS)]
        ours, theirs = np.median(rounds, axis=0)
        yield faster(f"The first view of `/{path}`", ours, "the release", theirs, 1, "")


def _first_view(checkout: Path, path: str) -> float:
    with serving("app.py", checkout=checkout) as (_, address), visit(address) as visitor:
        list(charts(visitor, "layers-heatmaps", ""))
        return timed(lambda: list(charts(visitor, path, "")))[1]


def word_vectors(release: Path) -> Iterator[Row]:
    yield from vectors.against_release(release, _ROUNDS)


def command(release: Path) -> Iterator[Row]:
    def seconds(checkout: Path) -> float:
        words = [sys.executable, "-m", "core", "layers", "wordnet4", "--model", PRESETS[0]]
        with tempfile.TemporaryDirectory() as home:
            variables = os.environ | {"LAYERSCOPE_HOME": home, "LAYERSCOPE_GALLERY": home}
            return timed(
                lambda: subprocess.run(
                    words, cwd=checkout, env=variables, check=True, capture_output=True
                )
            )[1]

    ours, theirs = zip(*((seconds(ROOT), seconds(release)) for _ in range(_ROUNDS)), strict=True)
    work = "The whole `layers` command: bert-base-cased, `wordnet4`"
    yield faster(work, median(ours), "the release", median(theirs), 1, "")


PARTS = {one.__name__: one for one in (widgets, large_widgets, first_views, word_vectors, command)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a folder that holds a release's source")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    asked = parser.parse_args()
    if not (asked.checkout / "core").is_dir():
        parser.error(f"{asked.checkout} is not a checkout of Layerscope")
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    with tempfile.TemporaryDirectory() as home:
        os.environ["LAYERSCOPE_HOME"] = home
        for part in asked.parts or PARTS:
            for row in PARTS[part](asked.checkout):
                print(row, flush=True)


if __name__ == "__main__":
    main()
