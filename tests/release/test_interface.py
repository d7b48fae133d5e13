"""The commands, flags, Python names and links that the release documented are all still there."""

import inspect

import pytest
import typer

import core
from core.cli.main import cli
from pages.widgets.page.screens import SCREENS

READING, RUNNING = "encoding column device recompute json", "sample precision seed"
CORPUS = f"{READING} variables language lemmas lemmatise fold-case spoken-only precision"
TRAINING = f"{CORPUS} preset steps blocks heads width window vocabulary softmax"
FLAGS = {
    "app": "port share",
    "layers": f"{READING} {RUNNING} model unit pooling embedding-layer no-standardise",
    "compare": f"{READING} {RUNNING} model unit pooling",
    "rank": f"{READING} {RUNNING} model unit",
    "embed": "to choice encoding column device precision json",
    "prune": f"{READING} {RUNNING} model most",
    "save-model": "to choice drop json",
    "senses": f"{CORPUS} words model uses layer no-fold-case seed",
    "attention": f"{TRAINING} top seed model sample counts-only by span content-words tags words "
    "without",
    "counted": TRAINING,
    "sweep": f"{READING} source target pairs preset cells experiments norms seeds steps beam "
    "batch-tokens precision scheduler",
    "inside": "cell device recompute json",
    "list": "json",
    "export": "to zip json",
    "import": "json",
    "gallery": "to with-text json",
    "delete": "json",
    "clean": "dry-run downloads json",
}
FUNCTIONS = {
    "analyse_layers": "words model",
    "analyse_attention": "corpus",
    "cluster_uses": "corpus words model",
    "run_sweep": "data source target",
    "compare_models": "words models",
    "rank_embeddings": "words models",
    "prune_model": "corpus model",
    "try_counted_attention": "corpus",
    "look_inside": "sweep cell",
    "list_results": "",
    "open_result": "result",
    "tables": "result",
    "charts": "result",
    "embed_table": "result table to choice",
    "save_model": "result to choice drop",
    "export_result": "result to as_zip",
    "import_result": "path",
    "make_gallery": "to ids with_text",
    "delete_result": "result",
    "clean": "dry_run downloads",
}
PATHS = {
    "layers": "heatmaps dendrogram ranks pca quality compare new",
    "ranking": "models vectors neighbours new",
    "pruning": "costs smaller new",
    "senses": "uses check new",
    "attention": "map frequency pairs parts parts-map parts-partners concordance heads training "
    "counted new",
    "depth": "sweeps grid compare budget inside new",
}


@pytest.mark.parametrize("name", FLAGS)
def test_a_command_keeps_its_flags(name):
    options = typer.main.get_command(cli).commands[name].params
    found = {flag for option in options for flag in [*option.opts, *option.secondary_opts]}
    assert found >= {f"--{flag}" for flag in FLAGS[name].split()}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_keeps_its_first_parameters(name):
    expected = FUNCTIONS[name].split()
    assert list(inspect.signature(getattr(core, name)).parameters)[: len(expected)] == expected


def test_every_screen_keeps_its_path():
    paths = {f"{section}-{name}" for section, names in PATHS.items() for name in names.split()}
    assert {screen.path for screen in SCREENS} >= {"", "findings", "results", *paths}
