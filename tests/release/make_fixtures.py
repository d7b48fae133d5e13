"""Have release 0.1.0 write the fixtures in format-1/, and record what it answers.

    PYTHONPATH=CHECKOUT python tests/release/make_fixtures.py

CHECKOUT is a checkout of the commit dc01704. The fixtures stand for what users already have on
disk, so never make them with newer code. Every path in them is relative to format-1/.

    inputs/             words, corpora, parallel text and two tiny models
    results/            stored results, as they lie in a user's home
    attention-ID.zip    from `layerscope export --zip`
    jobs.tar.xz         for each job, the home that it left behind when it was killed
    answers.json.xz     for each case below, its arguments and everything that its result answers
    interface.json      commands, flags, JSON keys, Python signatures, links and gallery ids
"""

import json
import lzma
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import observing
from make_inputs import write_inputs
from observing import FIXTURES, Screen

import core
from core.jobs import control, records

RELEASE = "dc01704"
COMMANDS = {
    "analyse_layers": "layers",
    "compare_models": "compare",
    "analyse_attention": "attention",
    "try_counted_attention": "counted",
    "run_sweep": "sweep",
    "look_inside": "inside",
}
OTHER_COMMANDS = ["app", "list", "export", "import", "gallery"]

WORDS, CORPUS, TAGGED = "inputs/words.csv", ["inputs/corpus.txt"], ["inputs/corpus.conllu"]
BERT, GPT2, NUMBERS = "inputs/bert", "inputs/gpt2", "inputs/numbers"
SMALL_GPT = {"width": 8, "window": 4}
OTHER_GPT = SMALL_GPT | {
    "lemmas": True,
    "preset": "full",
    "steps": 2,
    "blocks": 2,
    "heads": 1,
    "vocabulary": 12,
    "softmax": "full",
    "precision": "float32",
}
# By name: a function and its arguments. Between them, the cases use every setting that
# enters an id. An `inside` case names the case of its sweep.
CASES = {
    "layers": ("analyse_layers", {"words": WORDS, "model": BERT}),
    "layers-options": (
        "analyse_layers",
        {
            "words": WORDS,
            "model": GPT2,
            "columns": {"label": "size"},
            "pooling": "last",
            "embedding_layer": True,
            "standardise": False,
            "seed": 1,
            "device": "cpu",
        },
    ),
    "comparison": ("compare_models", {"words": WORDS, "models": [BERT, GPT2]}),
    "comparison-options": (
        "compare_models",
        {"words": WORDS, "models": [GPT2, f"untrained:{GPT2}"], "pooling": "first"},
    ),
    "attention": ("analyse_attention", {"corpus": CORPUS, **SMALL_GPT, "steps": 40, "top": 14}),
    "attention-defaults": ("analyse_attention", {"corpus": CORPUS, "steps": 1}),
    "attention-options": ("analyse_attention", {"corpus": TAGGED, **OTHER_GPT, "seed": 1}),
    "pretrained": (
        "analyse_attention",
        {"corpus": CORPUS, "model": GPT2, "sample": 300, "window": 8, "top": 12},
    ),
    "counted": ("try_counted_attention", {"corpus": CORPUS, **SMALL_GPT, "steps": 4}),
    "counted-options": ("try_counted_attention", {"corpus": TAGGED, **OTHER_GPT}),
    "depth": (
        "run_sweep",
        {
            "data": NUMBERS,
            "source": "de",
            "target": "en",
            "pairs": "en-de",
            "cells": "1x1,2x1:en-de,2x2:pre:en-de",
            "steps": 40,
            "precision": "float32",
        },
    ),
    "depth-options": (
        "run_sweep",
        {
            "data": NUMBERS,
            "pairs": "de-en",
            "preset": "cpu",
            "experiments": "4",
            "norms": "pre",
            "seeds": "1",
            "steps": 1,
            "beam": 2,
            "batch_tokens": 128,
        },
    ),
    "inside": ("look_inside", {"sweep": "depth", "cell": "2x2:pre:en-de"}),
    "inside-first-model": ("look_inside", {"sweep": "depth", "cell": "1x1"}),
}
STORED = [
    "layers",
    "layers-options",
    "comparison",
    "attention",
    "pretrained",
    "counted",
    "depth",
    "depth-options",
    "inside",
]
# The same runs as the cases of these names, with the arguments that the app's forms would give.
JOBS = {
    "attention": CASES["attention"][1]
    | {"columns": {}, "lemmas": False, "blocks": 1, "heads": 2, "vocabulary": 10_000, "seed": 0}
    | {"softmax": "adaptive", "precision": "auto", "device": "cpu"},
    "depth": {
        "data": NUMBERS,
        "preset": "quick",
        "pairs": ["de-en", "en-de"],
        "cells": ["1x1", "2x1:en-de", "2x2:pre:en-de"],
        "experiments": [],
        "norms": ["post"],
        "seeds": ["0"],
        "steps": 40,
        "beam": 1,
        "columns": {},
        "precision": "float32",
        "batch_tokens": None,
        "device": "cpu",
        "scheduler": "",
    },
}
# Python runs this as a job's process starts. The job then saves after every step, and is killed
# after step 17 of an attention training, or after step 4 of a sweep's second model. (From step 5
# on, that model's checkpoint would also hold its best weights, and be a third larger.)
KILL_PART_WAY = """
import os, signal, sys

if "core.jobs" in sys.orig_argv:
    from core.attention import training
    from core.depth import scheduling
    from core.store import checkpoints

    training.SECONDS_BETWEEN_SAVES = scheduling.LEG_SECONDS = 0
    real_save, saved = checkpoints.save, []

    def save(name, content):
        real_save(name, content)
        saved.append(name)
        in_training = name.startswith("attention-") and saved.count(name) == 17
        in_sweep = name.startswith("leg-") and name != saved[0] and saved.count(name) == 4
        if in_training or in_sweep:
            os.kill(os.getpid(), signal.SIGKILL)

    checkpoints.save = save
"""


def command_line(function, arguments):
    """Write a call as the command that does the same."""
    (_, given), *options = arguments.items()
    words = [COMMANDS[function], *(given if isinstance(given, list) else [given])]
    for name, value in options:
        flag = name.replace("_", "-")
        if name == "columns":
            words += [f"--column={role}={heading}" for role, heading in value.items()]
        elif name == "models":
            words += [f"--model={model}" for model in value]
        elif isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words.append(f"--{flag}={value}")
    return words


def remove_machine_details(home):
    """Make paths relative, and give each job a process id that no process can have."""
    for path in home.rglob("*.json"):
        path.write_text(path.read_text("utf-8").replace(f"{FIXTURES}/", ""), "utf-8")
    for path in home.glob("jobs/*/process.json"):
        path.write_text(json.dumps(json.loads(path.read_bytes()) | {"pid": 2**22 + 1}))
    for path in [*home.rglob("*.lock"), *home.glob("jobs/*/reserve")]:
        path.unlink()


def compute_cases(home):
    os.environ["LAYERSCOPE_HOME"] = str(home)
    answers = {}
    for name, (function, arguments) in CASES.items():
        if "sweep" in arguments:
            arguments = arguments | {"sweep": answers[arguments["sweep"]]["id"]}
        result = getattr(core, function)(**arguments)
        answers[name] = {
            "function": function,
            "arguments": arguments,
            "command": command_line(function, arguments),
            "id": result.id,
            "json": observing.plain(result.to_json()),
            "methods": observing.method_answers(result),
        }
        time.sleep(1)  # Screens open on the newest result, and dates are kept to the second.
    remove_machine_details(home)
    for name in STORED:
        folder = Path("results", answers[name]["id"])
        shutil.copytree(home / folder, FIXTURES / folder)
    return answers


def read_stored(identifier, scratch):
    result = core.open_result(identifier)
    return {
        "title": result.title,
        "tables": {name: observing.table_data(t) for name, t in core.tables(result).items()},
        "charts": sorted(core.charts(result)),
        "files": observing.exported_names(result, scratch / identifier),
    }


def interrupt_jobs(scratch):
    (scratch / "sitecustomize.py").write_text(KILL_PART_WAY)
    # A warning would put the path of a library in the job's log.
    os.environ |= {"PYTHONPATH": str(scratch), "PYTHONWARNINGS": "ignore"}
    for study, arguments in JOBS.items():
        os.environ["LAYERSCOPE_HOME"] = str(scratch / study)
        job = control.start(study, f"An interrupted {study} job", arguments)
        while (job := records.read_job(job.folder)).state == "running":
            time.sleep(0.2)
        assert job.state == "interrupted", job.log()
        remove_machine_details(scratch / study)

    def anonymous(member):
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    # These options tell xz that the data is mostly four-byte numbers.
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 9, "lc": 0, "lp": 2, "pb": 2}]
    with (
        lzma.open(FIXTURES / "jobs.tar.xz", "wb", filters=filters) as file,
        tarfile.open(fileobj=file, mode="w") as archive,
    ):
        for study in JOBS:
            archive.add(scratch / study, study, filter=anonymous)


def links(ids):
    """List each path with all of its parameters, none of them at its default."""
    from core.depth.choosing import budget_steps, design_key, usual_rivals
    from core.depth.noise import Scores
    from core.layers import groups

    merges = core.open_result(ids["layers"]).dendrograms["average"]
    height = next(h for h in groups.cut_heights(merges) if groups.count_at(merges, h) == 3)
    designs = Scores(core.open_result(ids["depth"])).designs.query("pair == 'en-de'")
    rivals = [design_key(design) for design in usual_rivals(designs)]
    budget = {name: budget_steps(designs[name])[-3] for name in ("parameters", "speed")}
    layers = {"result": ids["layers"], "linkage": "average", "groups": 4, "layer": 2, "word": 7}
    starter = {"result": "layers-a7767faef69b", "compare": "layers-2c359a81ba37"}
    attention = {"result": ids["attention"], "top": 19, "punctuation": False, "window": 40}
    attention |= {"head": 2, "word": "fox", "partner": "red"}
    depth = {"result": ids["depth"], "pair": "en-de"}
    return [
        ("/", {}),
        ("/findings", {}),
        ("/results", {"study": "depth", "result": ids["depth"]}),
        ("/layers-heatmaps", layers | {"measure": "centred"}),
        ("/layers-dendrogram", layers),
        ("/layers-dendrogram", layers | {"groups": 3, "by": "height", "height": height}),
        ("/layers-ranks", layers | {"layers": [1, 3], "top": 10}),
        ("/layers-pca", layers | {"axes": "2-3"}),
        ("/layers-pca", {"result": ids["layers"], "view": "circles"}),
        ("/layers-quality", layers | starter),
        ("/layers-compare", {"result": ids["comparison"]}),
        (
            "/layers-compare",
            {"result": "comparison-ea2fbcb4d5e1", "first": 3, "second": 4}
            | {"layer": 5, "measure": "spearman"},
        ),
        ("/attention-map", attention | {"axes": "1-3", "without": ["the", "owl"]}),
        (
            "/attention-frequency",
            attention | {"measure": "rank", "sides": "left", "compare": ids["pretrained"]},
        ),
        ("/attention-pairs", attention | {"order": "total", "least": 5}),
        ("/attention-heads", attention | {"measure": "rank"}),
        ("/attention-heads", {"result": ids["pretrained"]}),
        (
            "/attention-training",
            attention | {"measure": "rank", "prompt": "the old", "length": 25, "draw": 3},
        ),
        ("/attention-counted", {"result": ids["counted"]}),
        ("/attention-counted", {"result": "counted-934843a71c7b"}),
        ("/depth-sweeps", depth),
        ("/depth-grid", depth | {"score": "bleu", "norm": "pre", **budget}),
        ("/depth-compare", depth | {"first": rivals[2], "second": rivals[1]}),
        ("/depth-inside", {"result": ids["inside"]}),
        (
            "/depth-inside",
            {"result": "inside-a9efef979406", "half": "decoder"}
            | {"measure": "spearman", "linkage": "ward"},
        ),
        ("/layers-new", {}),
        ("/attention-new", {}),
        ("/depth-new", {}),
    ]


def record_link(path, parameters):
    """Find each parameter's effect by leaving it out.

    It sets a "widget", or has no widget but changes the "content", or is only kept in the
    "address" for the next screen.
    """
    query = {name: observing.as_in_url(value) for name, value in parameters.items()}
    query["present"] = "True"
    screen, effects = Screen(path, query), {}
    assert not screen.errors, screen.errors
    for name, value in query.items():
        without = Screen(path, {other: query[other] for other in query if other != name})
        if value in screen.choices and value not in without.choices:
            effects[name] = "widget"
        else:
            effects[name] = "content" if without.content != screen.content else "address"
    return {"path": path, "query": query, "effects": effects, "has_chart": screen.has_chart}


def record_interface(answers):
    ids = {name: case["id"] for name, case in answers.items()}
    listed = core.list_results()
    gallery = listed[~listed["id"].isin(ids.values())].sort_values("id")
    functions = [name for name in core.__all__ if name != "LayerscopeError"]
    return {
        "flags": {name: observing.flags_of(name) for name in [*COMMANDS.values(), *OTHER_COMMANDS]},
        "functions": {name: observing.signature(getattr(core, name)) for name in functions},
        "gallery": gallery.to_dict("records"),
        "links": [record_link(path, parameters) for path, parameters in links(ids)],
    }


def main(scratch):
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=observing.APP.parent)
    if not commit.decode().startswith(RELEASE):
        sys.exit(f"Set PYTHONPATH to a checkout of {RELEASE}.")
    # One worker trains a sweep's models in turn, so the kill always comes at the same point.
    os.environ |= {"LOKY_MAX_CPU_COUNT": "1", "LAYERSCOPE_MIRROR": str(scratch / "no-mirror")}
    shutil.rmtree(FIXTURES, ignore_errors=True)
    write_inputs(FIXTURES / "inputs")
    os.chdir(FIXTURES)
    answers = compute_cases(scratch / "computed")

    os.environ["LAYERSCOPE_HOME"] = str(scratch / "stored")
    shutil.copytree("results", scratch / "stored" / "results")
    for name in STORED:
        answers[name]["stored"] = read_stored(answers[name]["id"], scratch)
    core.export_result(answers["attention"]["id"], FIXTURES, as_zip=True)
    Path("answers.json.xz").write_bytes(lzma.compress(json.dumps(answers).encode()))
    Path("interface.json").write_text(json.dumps(record_interface(answers), indent=1) + "\n")
    interrupt_jobs(scratch)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
