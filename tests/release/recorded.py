"""What the release answered, and how closely today's answers must agree with it."""

import json
import lzma

import pytest

from tests.release.observing import FIXTURES, method_answers, plain, table_data

CASES = json.loads(lzma.decompress((FIXTURES / "answers.json.xz").read_bytes()))
STORED = [name for name, case in CASES.items() if "stored" in case]
INTERFACE = json.loads((FIXTURES / "interface.json").read_bytes())

ROUNDING = 1e-5
FLOAT32 = 1e-3
TRAINING = 2e-2
# JSON keys and table columns whose values may differ when a result is computed again. One changed
# word moves BLEU and chrF by several points on so small a test set.
SENTENCES = {"notes", "reason"}
TIMINGS = {"seconds", "training_seconds", "speed"}
TRANSLATION_SCORES = {"bleu", "chrf", "dev_bleu"}


def assert_same(found, expected, tolerance, may_differ=(), where="answer"):
    """Compare nested data. A dictionary may have gained keys; `may_differ` pins only the type."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in found, f"{where} lacks {key}"
            if key in may_differ:
                assert type(found[key]) is type(value), f"{where}[{key}]"
            else:
                assert_same(found[key], value, tolerance, may_differ, f"{where}[{key}]")
    elif isinstance(expected, list):
        assert len(found) == len(expected), f"{where}: {found} is not {expected}"
        for place, pair in enumerate(zip(found, expected, strict=True)):
            assert_same(*pair, tolerance, may_differ, f"{where}[{place}]")
    elif found != expected:
        assert isinstance(expected, float), f"{where}: {found!r} is not {expected!r}"
        assert found == pytest.approx(expected, rel=tolerance, abs=tolerance), where


def assert_computed_again(result, name, tolerance):
    """Check a new result against the one that the release computed from the same inputs."""
    case, may_differ = CASES[name], SENTENCES | TIMINGS | TRANSLATION_SCORES
    assert result.id == case["id"]
    answer, methods = plain(result.to_json()), method_answers(result)
    if "best_layers" in answer:  # The release chose them by NMI.
        answer["best_layers"] = result.best_by_nmi
    if "runs" in answer:  # It tried fewer variants.
        released = [(run["variant"], run["seed"]) for run in case["json"]["runs"]]
        runs = {(run["variant"], run["seed"]): run for run in answer["runs"]}
        answer["runs"] = [runs[key] for key in released]
        table = result.runs().set_index(["variant", "seed"]).loc[released].reset_index()
        methods["runs"] = table_data(table)
    assert_same(answer, case["json"], tolerance, may_differ)
    assert_same(methods, case["methods"], tolerance, may_differ)
