"""What each release stored still opens, whole, and gives the answers that it gave then."""

import json
import lzma
import re

import pytest

from core import import_result, list_results, open_result
from tests.release.observing import FIXTURES, answers

RECORDED = {
    release: json.loads(lzma.decompress((FIXTURES / release / "answers.json.xz").read_bytes()))
    for release in ("dc01704", "7183475")
}
STORED = [
    (release, name)
    for release, cases in RECORDED.items()
    for name, case in cases.items()
    if "stored" in case
]
# What dc01704 worded in another way, or showed by default for other models or another tree.
OTHER_DEFAULTS = {"finding", "group", "group_mean", "within_budget", "on_front"}
OTHER_DEFAULTS |= {"curves-en-de", "difference-en-de", "curves-de-en", "difference-de-en"}
# The marks by shuffles, which CHANGELOG.md says were wrong. They were never stored.
WRONG_MARKS = ("low", "high", "beyond_shuffles")


def assert_same(found, expected, may_differ=(), where="answer"):
    """Compare nested data. Keys and columns may be added; `may_differ` pins only the type."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert key in found, f"{where} lacks {key}"
            if key in may_differ:
                assert type(found[key]) is type(value), f"{where}[{key}]"
            else:
                assert_same(found[key], value, may_differ, f"{where}[{key}]")
    elif where.endswith("[columns]"):
        assert [name for name in found if name in expected] == expected, where
    elif isinstance(expected, list):
        assert len(found) == len(expected), f"{where}: {found} is not {expected}"
        for place, pair in enumerate(zip(found, expected, strict=True)):
            assert_same(*pair, may_differ, f"{where}[{place}]")
    elif found != expected:
        assert isinstance(expected, float), f"{where}: {found!r} is not {expected!r}"
        assert found == pytest.approx(expected, rel=1e-5, abs=1e-5), where


def renamed(recorded, unit):
    """A release's tables and charts, under the names that CHANGELOG.md gives for them."""
    text = re.sub(r'"(\w+-)?centred"', r'"\1linear"', json.dumps(recorded))
    found = json.loads(re.sub(r'"topic([",])', r'"label\1', text))
    for table in found["tables"].values():
        if "beyond_shuffles" in table["columns"]:
            table["columns"] = [name for name in table["columns"] if name not in WRONG_MARKS]
            table["values"] = {name: table["values"][name] for name in table["columns"]}
        if unit == "text" and {"word", "context", "start"} <= set(table["columns"]):
            table["values"]["text"] = table["values"]["context"]
            kept = (name for name in table["columns"] if name not in ("word", "start", "end"))
            table["columns"] = ["text" if name == "context" else name for name in kept]
            table["values"] = {name: table["values"][name] for name in table["columns"]}
    return found


def assert_answers_as_then(result, release, case):
    found, stored = answers(result), renamed(case["stored"], case["json"].get("unit"))
    assert (found["id"], found["stored"]["title"]) == (case["id"], stored["title"])
    assert_same(found["json"], case["json"])
    assert_same(found["methods"], case["methods"])
    may_differ = OTHER_DEFAULTS if release == "dc01704" else ()
    assert_same(found["stored"]["tables"], stored["tables"], may_differ)
    assert set(found["stored"]["charts"]) >= set(stored["charts"])


@pytest.mark.parametrize(("release", "name"), STORED)
def test_a_stored_result_opens_with_its_values_unchanged(release, name, restore):
    restore(release)
    case = RECORDED[release][name]
    assert_answers_as_then(open_result(case["id"]), release, case)


@pytest.mark.parametrize(
    ("release", "name"),
    [("dc01704", "attention"), ("7183475", "depth"), ("7183475", "ranked-texts")],
)
def test_a_zip_imports(release, name):
    case = RECORDED[release][name]
    assert case["id"] not in list_results()["id"].tolist()
    assert import_result(FIXTURES / release / f"{case['id']}.zip").id == case["id"]
    assert_answers_as_then(open_result(case["id"]), release, case)
