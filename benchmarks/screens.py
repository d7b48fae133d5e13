"""How long the server takes to answer a changed widget, and to start."""

import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from statistics import median

import numpy as np

from core import list_results

from .rows import Row, require, timed
from .serving import charts, serving, visit

_WINDOWS, _MEASURES = (1, 5, 20, 40), ("residual", "rank", "pearson")
Changes = Mapping[str, Mapping[str, Sequence[object]]]
LAYERS: Changes = {
    "layers-heatmaps": {"measure": ("centred", "unbiased", "rv"), "groups": (3, 6, 9)},
    "layers-dendrogram": {"groups": range(2, 10), "linkage": ("average", "ward")},
    "layers-ranks": {"top": (10, 20, 40), "word": (5, 50, 150), "layers": (3, 20)},
    "layers-pca": {"layer": range(1, 25, 4), "axes": ("1-3", "2-3"), "view": ("words", "circles")},
    "layers-quality": {"layer": (3, 12, 20), "groups": (3, 9)},
}
_WORDS = {"window": _WINDOWS, "top": (100, 200, 400), "punctuation": (False,)}
ATTENTION: Changes = {
    "attention-map": {**_WORDS, "head": (1, 2), "axes": ("1-3",), "word": ("king", "love")},
    "attention-frequency": {**_WORDS, "measure": _MEASURES, "sides": ("left",)},
    "attention-pairs": {**_WORDS, "head": (1,), "word": ("king", "love"), "least": (5, 100)},
    "attention-heads": {**_WORDS, "measure": _MEASURES},
    "attention-training": {"measure": _MEASURES},
}
_OTHERS: Changes = {
    "layers-compare": {"layer": (1, 9), "first": (2, 3), "measure": ("rv", "spearman")},
    "depth-sweeps": {"pair": ("en-fr", "de-en")},
    "depth-grid": {"score": ("bleu", "dev_bleu"), "norm": ("pre",), "pair": ("en-fr",)},
    "depth-compare": {"first": ("1x1-post", "9x9-post"), "second": ("4x4-pre", "6x2-post")},
    "depth-inside": {"half": ("decoder",), "measure": ("rv", "spearman"), "linkage": ("ward",)},
}


def widget_times(address: str, changes: Changes, result: str = "") -> dict[str, list[float]]:
    """Time each change on each open screen. Every value is new to the server, so none is cached."""
    found = {}
    with visit(address) as visitor:

        def run(path: str, change: str) -> float:
            drawn, seconds = timed(lambda: list(charts(visitor, path, f"result={result}&{change}")))
            require(drawn, f"/{path}?{change} draws no chart")
            return seconds

        for path, own in changes.items():
            run(path, "")
            found[path] = [run(path, f"{name}={v}") for name, values in own.items() for v in values]
            print(f"{path:20}", *(f"{1000 * t:4.0f}" for t in found[path]), file=sys.stderr)
    return found


def _cold_start(script: str) -> float:
    started = time.perf_counter()
    with serving(script) as (process, address), visit(address) as visitor:
        drawing = charts(visitor, "", "")
        next(drawing)
        seconds = time.perf_counter() - started
        list(drawing)
        if sys.platform != "darwin":  # There, psutil cannot list a process's libraries.
            require(not any("libtorch" in m.path for m in process.memory_maps()), "torch is loaded")
    return seconds


def measure(device: str) -> Iterator[Row]:
    large = list_results().set_index("title")["id"]["roberta-large on wordnet4"]
    with serving("app.py") as (_, address):
        found = widget_times(address, LAYERS, large) | widget_times(
            address, {**ATTENTION, **_OTHERS}
        )
    every = [seconds for times in found.values() for seconds in times]
    high, slowest = np.percentile(every, 95), max(found, key=lambda path: max(found[path]))
    yield Row(
        "A widget on a reading screen, 24 layers",
        f"median {1000 * median(every):.0f} ms",
        "",
        f"95th percentile {1000 * high:.0f} ms",
        "300 ms",
        bool(high < 0.3),
        f"{len(every)} changes; the slowest is {1000 * max(every):.0f} ms, on `/{slowest}`",
    )
    starts = [[_cold_start(one) for one in ("app.py", "benchmarks/one_chart.py")] for _ in range(3)]
    ours, theirs = np.median(starts, axis=0)
    yield Row(
        "Cold start to the first chart",
        f"{ours:.1f} s",
        f"a one-chart app: {theirs:.1f} s",
        f"{ours / theirs:.2f}× as long",
        "1.5×",
        ours <= 1.5 * theirs,
        "torch is not loaded",
    )
