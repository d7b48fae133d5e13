"""A row of the benchmark's table, and what every row needs to measure it."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import psutil

from core.environment import ROOT

PEERS = ROOT / ".venv" / "peers"
_T = TypeVar("_T")


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    peer: str
    result: str
    target: str
    is_met: bool
    check: str

    def __str__(self) -> str:
        target = self.target + ("" if self.is_met else ", **missed**")
        return (
            f"| {' | '.join([self.work, self.ours, self.peer, self.result, target, self.check])} |"
        )


def faster(work: str, ours: float, peer: str, theirs: float, target: float, check: str) -> Row:
    ratio = theirs / ours
    digits = 2 if ours < 1 else 1
    times = f"{ours:,.{digits}f} s", f"{peer}: {theirs:,.{digits}f} s"
    return Row(
        work, *times, f"{ratio:.{2 if ratio < 10 else 0}f}×", f"{target:g}×", ratio >= target, check
    )


def timed(work: Callable[[], _T]) -> tuple[_T, float]:
    """`work` must return something on the CPU, so that a GPU has finished."""
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def in_turns(*sides: Callable[[], tuple[Any, float]], rounds: int) -> list[tuple[Any, float]]:
    """Each side's quickest outcome. They take turns, so a slow spell of the machine meets all."""
    outcomes = [[side() for side in sides] for _ in range(rounds)]
    return [min(own, key=lambda outcome: outcome[1]) for own in zip(*outcomes, strict=True)]


def require(agrees: object, check: str) -> str:
    if not agrees:
        raise SystemExit(f"The answers do not agree: {check}")
    return check


def use_peers() -> None:
    """They come last on the path, so that they run on the same libraries as we do."""
    if not PEERS.is_dir():
        raise SystemExit("The peers are not installed. See the first line of benchmarks/peers.txt.")
    sys.path.append(str(PEERS))


def time_to_reach(train: Callable[[int], tuple[bool, float]], steps: int) -> tuple[int, float]:
    """`train` says whether so many steps reach the peer's score, and how long they took.

    It starts at the peer's own steps, and is never given fewer.
    """
    for longer in (round(steps * 1.2**n) for n in range(8)):
        reached, seconds = train(longer)
        if reached:
            return longer, seconds
    raise SystemExit(f"The peer's score is not reached in {longer} steps.")


def watched(*arguments: object) -> tuple[str, float, float]:
    """Run Python. Returns what it prints, its peak of private memory in GB, and its seconds."""
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen([sys.executable, *map(str, arguments)], cwd=ROOT, stdout=output)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                memory = process.memory_info()
                peak = max(peak, memory.rss - memory.shared)
            time.sleep(0.005)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        output.seek(0)
        return output.read(), peak / 1e9, time.perf_counter() - started
