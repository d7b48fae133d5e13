"""`python -m benchmarks [PART...] [--device DEVICE]` prints the table of docs/speed.md.

Run it on an idle machine. Each part has a process of its own, and all work in a temporary home.
"""

import argparse
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context

PARTS = (
    "vectors",
    "ranking",
    "large",
    "pruning",
    "smaller",
    "decoders",
    "trace",
    "summing",
    "miniature",
    "translation",
    "corpus",
    "screens",
)


def run(part: str, device: str) -> None:
    for row in import_module(f"benchmarks.{part}").measure(device):
        print(row, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--device", default="cpu")
    asked = parser.parse_args()
    if unknown := set(asked.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    print("| work | ours | peer | result | target | the answers |", "|" + " --- |" * 6, sep="\n")
    with tempfile.TemporaryDirectory() as home:
        os.environ["LAYERSCOPE_HOME"] = home
        for part in asked.parts or PARTS:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                # By this name the new process can import it.
                process.submit(
                    import_module("benchmarks.__main__").run, part, asked.device
                ).result()


if __name__ == "__main__":
    main()
