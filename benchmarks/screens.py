"""How long the server takes to start, and to answer a click."""

import sys
import time
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from websockets.sync.client import ClientConnection

from core.store.results import list_results

from .rows import Row, require, timed
from .serving import charts, serving, visit

_WINDOWS, _MEASURES = (1, 5, 20, 40), ("residual", "rank", "pearson")
Changes = Mapping[str, Mapping[str, Sequence[object]]]
LAYERS: Changes = {
    "layers-heatmaps": {"measure": ("linear", "unbiased", "rv"), "groups": (3, 6, 9)},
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
OTHERS: Changes = {
    "layers-compare": {"layer": (1, 9), "first": (2, 3), "measure": ("rv", "spearman")},
    "depth-sweeps": {"pair": ("en-fr", "de-en")},
    "depth-grid": {"score": ("bleu", "dev_bleu"), "norm": ("pre",), "pair": ("en-fr",)},
    "depth-compare": {"first": ("1x1-post", "9x9-post"), "second": ("4x4-pre", "6x2-post")},
    "depth-inside": {"half": ("decoder",), "measure": ("rv", "spearman"), "linkage": ("ward",)},
}


def _change_times(
    visitor: ClientConnection, path: str, changes: Mapping[str, Sequence[object]], result: str
) -> list[float]:
    """Open a screen, then time each change. No value is asked for twice."""

    def run(change: str) -> float:
        drawn, seconds = timed(lambda: list(charts(visitor, path, f"result={result}&{change}")))
        require(drawn, f"/{path}?{change} draws no chart")
        return seconds

    queries = ["", *(f"{name}={value}" for name, values in changes.items() for value in values)]
    return list(map(run, queries))[1:]


def _clicks() -> list[float]:
    """Time every change on a new server, so that nothing is cached."""
    large = list_results().set_index("title")["id"]["roberta-large on wordnet4"]
    with serving("app.py") as (_, address), visit(address) as visitor:
        return [
            seconds
            for changes, result in ((LAYERS, large), ({**ATTENTION, **OTHERS}, ""))
            for path, own in changes.items()
            for seconds in _change_times(visitor, path, own, result)
        ]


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
    times = np.median([_clicks() for _ in range(3)], axis=0)
    middle, high = 1000 * np.percentile(times, [50, 95])
    took = f"{high:.0f} ms (median {middle:.0f})"
    work = f"A widget, at the 95th percentile of {len(times)} changes"
    yield Row(work, took, "", "", "150 ms", bool(high <= 150), "each draws a chart")
