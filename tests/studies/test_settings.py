"""Every study's settings come back the same from a command line, a job and a stored result."""

import json
import shlex
from dataclasses import MISSING, asdict, fields, replace
from unittest.mock import patch

import pytest
import typer
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from core import LayerscopeError
from core.store.results import scan
from core.studies import flags
from core.studies.base import Study
from core.studies.layers.settings import LayersSettings
from core.studies.registry import STUDIES, read
from tests.support.commands import run_command
from tests.support.results import KINDS

NAMES = st.sampled_from(["plain", "two words", "café's", "a=b"])


def values_of(flag):
    match flag:
        case flags.Number():
            return st.integers(flag.low, flag.high)
        case flags.Switch():
            return st.booleans()
        case flags.Repeated():
            return st.lists(NAMES, min_size=1, max_size=3)
        case flags.CommaList():
            return st.lists(NAMES, min_size=1, max_size=3, unique=True)
        case flags.Columns():
            return st.dictionaries(st.sampled_from(["word", "label"]), NAMES, min_size=1)
    return st.sampled_from(flag.choices) if flag.choices else NAMES


# What a setting needs beside it to be valid.
BESIDE = {
    "depth": {"pairs": "de-en"},
    ("depth", "source"): {"target": "en"},
    ("depth", "target"): {"source": "de"},
    ("attention", "sample"): {"model": "any"},
    ("attention", "span"): {"by": "year"},
    ("attention", "content_words"): {"language": "fr"},
    **{(study, "lemmatise"): {"language": "fr"} for study in ("attention", "counted", "senses")},
}


@st.composite
def settings_of(draw, study, changed):
    """Valid settings in which `changed`, and sometimes one other setting, have drawn values."""
    declared = study.settings.flags()
    required = [field.name for field in fields(study.settings) if field.default is MISSING]
    names = [*required, changed, *draw(st.lists(st.sampled_from(recorded(study)), max_size=1))]
    values = BESIDE.get(study.name, {}) | BESIDE.get((study.name, changed), {})
    try:
        return study.settings(**values | {name: draw(values_of(declared[name])) for name in names})
    except LayerscopeError:
        reject()


def recorded(study):
    return [name for name, flag in study.settings.flags().items() if flag.role != "machine"]


def parse(arguments):
    """The settings that a command line asks its study to run."""
    with patch.object(Study, "run", side_effect=typer.Exit) as run:
        done = run_command(*arguments)
    assert done.returncode == 0, done.stderr
    return run.call_args.args[0]


@pytest.mark.parametrize(
    ("name", "changed"), [(name, one) for name, study in STUDIES.items() for one in recorded(study)]
)
@settings(max_examples=3)
@given(data=st.data())
def test_settings_survive_their_repeat_command_and_a_jobs_json(name, changed, data):
    study = STUDIES[name]
    chosen = data.draw(settings_of(study, changed).filter(lambda s: changed_in(s, changed)))
    assert parse([study.command, *chosen.arguments()]) == chosen
    assert study.settings(**json.loads(json.dumps(asdict(chosen)))) == chosen


def changed_in(chosen, name):
    """A sweep's source and target are folded into its pairs."""
    return name in (*chosen.non_default(), "source", "target")


def test_the_machines_settings_have_flags_but_are_not_recorded():
    chosen = parse(["layers", "words.csv", "--model", "m", "--device", "cuda:1", "--recompute"])
    assert chosen == LayersSettings("words.csv", "m", device="cuda:1", recompute=True)
    assert chosen.arguments() == ["words.csv", "--model", "m"]
    assert chosen.method() == {
        "unit": "word",
        "sample": None,
        "precision": "float32",
        "pooling": "mean",
        "embedding_layer": False,
        "standardise": True,
        "seed": 0,
    }


def test_a_title_names_only_what_differs_from_the_defaults():
    usual = LayersSettings("words.csv", "m")
    assert usual.title("A run") == "A run"
    assert replace(usual, pooling="last", seed=4).title("A run") == "A run, last subword, seed 4"


def assert_command_gives_the_settings(result):
    program, *arguments = shlex.split(result.manifest["command"])
    assert program == "layerscope" and parse(arguments) == result.settings


@pytest.mark.parametrize("kind", KINDS)
def test_a_results_settings_are_those_of_its_command(kind, sample):
    assert_command_gives_the_settings(sample(kind))


def test_every_gallery_results_settings_rebuild():
    shipped = list(map(read, scan()[0]))
    assert {result.stored.study for result in shipped} == set(STUDIES)
    for result in shipped:
        study = STUDIES[result.stored.study]
        assert parse([study.command, *result.settings.arguments()]) == result.settings
