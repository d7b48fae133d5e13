"""Time and peak memory of the quick preset, from text to map: `python -m benchmarks.attention`.

Run it on an idle Linux or macOS machine. It works in a temporary home, so nothing is reused; set
LAYERSCOPE_MIRROR to leave the download out of the time.
"""

import os
import resource
import sys
import tempfile
import time


def measure(corpus: str) -> None:
    started = time.monotonic()
    from core import analyse_attention
    from core.studies.attention.analysis import paired_maps
    from core.studies.attention.charts.correspondence import one_map

    stages: dict[str, float] = {}

    def record_stage(stage: str, done: int = 0, total: int = 0) -> None:
        stages.setdefault(stage, time.monotonic() - started)

    result = analyse_attention(
        corpus, preset="quick", device="cpu", recompute=True, progress=record_stage
    )
    record_stage("Drawing the map")
    words, window = result.top_words, result.closest_window
    outliers = paired_maps.suggested_outliers(result, words, None, window)
    kept = tuple(word for word in words if word not in outliers)
    maps = paired_maps.draw(result, kept, None, window, (0, 1))
    one_map(maps.attention, (0, 1), "Attention", [], None).specification()
    record_stage("Done")
    for stage, seconds in stages.items():
        print(f"{seconds:7.1f} s  {stage}")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    print(
        f"{result.to_json()['tokens']:,} tokens, {os.cpu_count()} cores, peak {megabytes:,.0f} MB"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["LAYERSCOPE_HOME"] = home
        measure(sys.argv[1] if len(sys.argv) > 1 else "shakespeare")
