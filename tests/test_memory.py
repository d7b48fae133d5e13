"""Work that cannot fit is refused before it starts, and the advice that comes with that fits."""

import re
from types import SimpleNamespace

import psutil
import pytest

from core import LayerscopeError, analyse_attention, analyse_layers, memory, run_sweep
from core.models import estimates
from core.studies.attention.gpt import sizes
from core.studies.attention.gpt.plan import Architecture, Plan
from tests.support.commands import refused_by
from tests.support.corpora import patterned_text
from tests.support.homes import write


@pytest.fixture
def machine_with(monkeypatch, tmp_path):
    monkeypatch.setattr(memory, "_OWN_CGROUPS", tmp_path / "own-cgroups")
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path / "cgroup")

    def pretend(gigabytes):
        machine = SimpleNamespace(total=int(gigabytes * 1e9), available=int(gigabytes * 0.9e9))
        monkeypatch.setattr(psutil, "virtual_memory", lambda: machine)

    return pretend


def refusal(function, *arguments, **keywords):
    with pytest.raises(LayerscopeError, match="GB of memory") as error:
        function(*arguments, **keywords)
    return str(error.value)


def numbers_in(text):
    return [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", text)]


def fail_on_training(stage, done, total):
    assert "Training" not in stage


@pytest.mark.parametrize("gigabytes", [4, 8, 24, 64])
@pytest.mark.parametrize(("heads", "words"), [(192, 2000), (144, 1930), (1024, 1000)])
def test_the_advised_number_of_words_fits(machine_with, gigabytes, heads, words):
    machine_with(gigabytes)
    advice = refusal(sizes.require_tables_fit, heads, words).partition("Compare")[2]
    (advised,) = numbers_in(advice)
    assert 5 <= advised < words
    sizes.require_tables_fit(heads, advised)


def test_fewer_heads_are_advised_where_fewer_words_would_not_help(machine_with):
    machine_with(2)
    advice = refusal(sizes.require_tables_fit, 192, 400, least_words=400).partition("Use")[2]
    words, heads = numbers_in(advice)
    sizes.require_tables_fit(heads, words)


@pytest.mark.parametrize("softmax", ["adaptive", "full"])
def test_the_advised_size_of_model_fits(machine_with, softmax):
    def plan(width, window, vocabulary):
        shape = Architecture(12, 16, width, window, vocabulary)
        return Plan(shape, softmax, "auto", 10, 300, 400, 0, 10**6, "")

    machine_with(16)
    message = refusal(sizes.require_training_fits, plan(2048, 256, 200_000), "cpu")
    sizes.require_training_fits(plan(*numbers_in(message.partition("to about")[2])), "cpu")


def test_training_is_refused_before_its_first_step(machine_with, tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text(" ".join(f"w{n % 2100}" for n in range(9000)))
    machine_with(24)
    settings = {"top": 2000, "blocks": 12, "heads": 16, "progress": fail_on_training}
    assert "192 heads between 2,000 words" in refusal(analyse_attention, corpus, **settings)


def test_a_pretrained_model_s_tables_are_checked_too(machine_with, tmp_path, tiny, monkeypatch):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text(patterned_text(), "utf-8")
    machine_with(1e-4)
    monkeypatch.setattr(
        estimates, "require_fit", lambda _: None
    )  # It would refuse the model first.
    with refused_by("attention", "GB of memory.*Try --top"):
        analyse_attention(corpus, model=tiny("gpt2"), window=6)


def test_the_advised_number_of_rows_has_vectors_that_fit(
    machine_with, tiny, rows, table, monkeypatch
):
    machine_with(2e-5)
    monkeypatch.setattr(estimates, "_BATCH_BYTES_PER_DIMENSION", 0)
    advice = refusal(analyse_layers, table, tiny("bert")).partition("Take")[2]
    (advised,) = numbers_in(advice)
    table.write_text("".join(table.read_text("utf-8").splitlines(True)[: advised + 1]), "utf-8")
    assert len(analyse_layers(table, tiny("bert")).words) == advised < len(rows)


def test_a_sweep_names_depths_that_fit(machine_with, numbers):
    machine_with(24)
    message = refusal(run_sweep, numbers, "de", "en", preset="paper", cells="1x1,48x48")
    assert "48 encoder + 48 decoder" in message
    assert re.search(r"up to (\d+)x\1 fit", message)


def version_2(limit, used):
    stat = "anon 5\nfile 900\nshmem 600\nactive_file 100\ninactive_file 200\n"
    return {"memory.max": limit, "memory.current": used, "memory.stat": stat}


def version_1(limit, used):
    stat = "cache 9\ninactive_file 7\ntotal_active_file 100\ntotal_inactive_file 200\n"
    return {"memory.limit_in_bytes": limit, "memory.usage_in_bytes": used, "memory.stat": stat}


@pytest.mark.parametrize(
    ("own", "groups", "total", "free"),
    [
        ("0::/", {"": version_2(4000, 1000)}, 4000, 3300),
        (
            "0::/job/step",
            {"job": version_2(4000, 1000), "job/step": version_2("max", 9)},
            4000,
            3300,
        ),
        (
            "0::/job/step",
            {"job": version_2(9000, 8900), "job/step": version_2(4000, 900)},
            4000,
            400,
        ),
        ("0::/user", {"user": version_2("max", 9), "other": version_2(10, 9)}, 10**9, 9 * 10**8),
        ("4:memory:/docker/a\n2:cpu:/b\n0::/", {"memory": version_1(4000, 1000)}, 4000, 3300),
        ("4:memory:/slurm/job/step", {"memory/slurm/job": version_1(4000, 5000)}, 4000, 0),
        ("4:memory:/", {"memory": version_1(2**63 - 4096, 1000)}, 10**9, 9 * 10**8),
    ],
)
def test_the_limit_of_a_container_or_a_slurm_job_counts(
    machine_with, tmp_path, own, groups, total, free
):
    machine_with(1)
    write(tmp_path / "own-cgroups", f"{own}\n".encode())
    for group, files in groups.items():
        for name, value in files.items():
            write(tmp_path / "cgroup" / group / name, str(value).encode())
    assert (memory.total(), memory.available()) == (total, free)
