"""A tiny result of each kind, and the patches that make a run quick."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import core
from core.studies.depth.running import workers
from core.studies.depth.running.tasks import Hardware
from core.studies.registry import STUDIES
from tests.support.corpora import SMALL_MODEL, patterned_text
from tests.support.helpers import write_table
from tests.support.parallel import write_numbers

KINDS = [*STUDIES, "pretrained", "parts"]
"""Each study's name, and the Attention study's other kinds of result."""


def repeat(result, **changes):
    """Run a result's study again with the result's settings, except for `changes`."""
    return STUDIES[result.stored.study].run(replace(result.settings, **changes))


def fit_kmeans_twice(patch):
    """A hundred fits for each layer are most of the time of a tiny Layers analysis."""
    patch.setattr("core.measures.effort.SEEDS", 2)
    patch.setattr("core.measures.effort.STARTS", 1)


def sweep_in_this_process(patch):
    """Start no worker, which would import torch again, and time each decoder only once."""

    @contextmanager
    def one_thread(*_):
        with ThreadPoolExecutor(1) as executor:
            yield workers.Workers(executor, lambda: [Hardware("cpu", None)])

    patch.setattr(workers, "on_this_machine", one_thread)
    patch.setattr("core.studies.depth.running.timing.TIMED_ROUNDS", 1)
    patch.setattr("core.studies.depth.running.timing.LOAD_SECONDS", 0.001)


def compute(kind, folder, tiny, rows):
    """Write the input for one of the `KINDS` into `folder`, and run its study."""
    table = write_table(folder / "words.csv", rows)
    (corpus := folder / "tales").mkdir()
    for seed in (0, 1):
        (corpus / f"{seed}.txt").write_text(patterned_text(seed=seed), "utf-8")

    def sweep():
        return core.run_sweep(
            write_numbers(folder / "numbers"), "de", "en", cells="2x2,1x1", steps=3
        )

    runs = {
        "layers": lambda: core.analyse_layers(table, tiny("bert")),
        "comparison": lambda: core.compare_models(table, [tiny("bert"), tiny("gpt2")]),
        "ranking": lambda: core.rank_embeddings(table, [tiny("bert"), tiny("gpt2")], unit="text"),
        "pruning": lambda: core.prune_model(corpus, tiny("gpt2"), most=2, sample=128),
        "trace": lambda: core.trace_sentence("The red fox ran to the", tiny("gpt2")),
        "senses": lambda: core.cluster_uses(corpus, "the", tiny("bert"), uses=80),
        "parts": lambda: core.analyse_attention(corpus, by="file", counts_only=True),
        "attention": lambda: core.analyse_attention(corpus, **SMALL_MODEL),
        "pretrained": lambda: core.analyse_attention(
            corpus, model=tiny("bert"), window=6, sample=600
        ),
        "counted": lambda: core.try_counted_attention(
            corpus / "0.txt", **SMALL_MODEL | {"steps": 2}
        ),
        "depth": sweep,
        "inside": lambda: core.look_inside(sweep(), "2x2"),
    }
    return runs[kind]()
