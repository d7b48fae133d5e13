"""The papers' screens show no stored name, private word or wrong plural, on any result."""

import json
import re

import pytest

from pages.widgets.page.screens import SCREENS

STUDIES = ("layers", "comparison", "senses", "attention", "counted", "depth", "inside")
STORED_NAME = re.compile(
    r".*[a-z]_[a-z].*|x|y|q\d|cos2|nmi|cka|rho|bleu|low|high|series|value|text"
)
CODE = re.compile(r"\b\d+x\d+[:-](post|pre)|\bseed\d")
COUNTED = r"degree|step|layer|head|model|time|token|noun|use|word|seed|document|cluster|group|other"
PRIVATE_WORD = re.compile(r"\b(parts?(?! of)|partners?|marked|runs? of layers|not ship)\b", re.I)
WRONG_PLURAL = re.compile(rf"(?<![\w.,+–])(?<!ayer )(?<!to )1 (encoder |decoder )?({COUNTED})s\b")


def tooltip_titles(specification):
    if isinstance(specification, list):
        return [title for part in specification for title in tooltip_titles(part)]
    if not isinstance(specification, dict):
        return []
    own = specification.get("encoding", {}).get("tooltip", [])
    titles = [one.get("title", one["field"]) for one in (own if isinstance(own, list) else [own])]
    return titles + tooltip_titles(list(specification.values()))


def headings(session):
    for table in session.test.main.dataframe:
        configured = json.loads(table.proto.columns)
        yield from (configured.get(name, {}).get("label") or name for name in table.value.columns)


def assert_plain(session, study, query=""):
    for screen in SCREENS:
        if screen.study == study and not screen.is_form:
            session.open(f"{screen.path}?{query}")
            assert not session.texts("error"), screen.path
            names = [*tooltip_titles(session.charts), *headings(session)]
            assert not list(filter(STORED_NAME.fullmatch, names)), screen.path
            said = " ".join(
                [*session.texts("(lead|small|callout)"), *session.test.main.header.values]
            )
            assert not CODE.search(said) and not WRONG_PLURAL.search(said), screen.path
            leads = session.texts("lead")
            labels = [one.label for one in session.test.main.selectbox]
            shown = " ".join([*session.test.main.title.values, *leads, *labels, *names])
            assert not PRIVATE_WORD.search(shown), screen.path


@pytest.mark.parametrize("study", STUDIES)
def test_the_gallerys_screens_are_plain(visitor, study):
    assert_plain(visitor, study)


@pytest.mark.parametrize("kind", [*STUDIES, "pretrained", "parts"])
def test_a_small_runs_screens_are_plain(owner, sample, kind):
    result = sample(kind)
    assert_plain(owner, result.stored.study, f"result={result.id}")
