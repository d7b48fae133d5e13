import json
import re
from urllib.parse import urlencode

import numpy as np
import pyarrow as pa
import pytest

from core.gallery import summaries
from core.store.results import scan

NUMBER = re.compile(r"(?<![\w.+-])[-+]?(\d[\d,]*)(?:\.(\d+))?(%?)(?![\w+])")
CLAIMS = [claim for own in summaries.claims(scan()[0]).values() for claim in own if claim.screen]


def test_the_download_has_the_verdicts_shown_and_a_finding_leads_to_its_view(visitor):
    visitor.open("findings")
    verdicts = visitor.table("findings")["verdict"].tolist()
    markup = "".join(one for one in visitor.test.main.html.values if "ls-claim" in one)
    assert verdicts and re.findall('class="ls-verdict[^>]*>([^<]*)', markup) == verdicts
    first = visitor.test.main.page_link[0]
    visitor.open(f"{first.page}?{first.query_string}")
    assert "{1} {2–4} {5–8} {9–11} {12}" in visitor.lead


def value_of(whole, decimals):
    return float(f"{whole.replace(',', '')}.{decimals or 0}")


def printed_numbers(session):
    """Those in the screen's sentences, its charts' titles and labels, and its short tables."""
    words = [session.text, json.dumps([chart.get("title") for chart in session.charts])]
    for chart in session.test.get("vega_lite_chart"):
        for dataset in chart.proto.datasets:
            table = pa.ipc.open_stream(dataset.data.data).read_all()
            if "text" in table.column_names and len(table) <= 30:
                words += map(str, table["text"].to_pylist())
    found = [value_of(whole, decimals) for whole, decimals, _ in NUMBER.findall(" ".join(words))]
    for table in (one.value for one in session.test.main.dataframe if len(one.value) <= 30):
        found += table.select_dtypes("number").abs().to_numpy(float).ravel().tolist()
    return found


def absent(sentence, numbers):
    """The sentence's decimals and percentages that are not among the numbers, once rounded."""
    shown = np.array([*numbers, *np.divide(numbers, 100)])
    return [
        f"{whole}.{decimals}"
        for whole, decimals, percent in NUMBER.findall(sentence)
        if (decimals or percent)
        and not (np.abs(shown - value_of(whole, decimals)) <= 0.5001 * 10 ** -len(decimals)).any()
    ]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.screen)
def test_the_figures_of_a_finding_are_on_the_views_that_it_links_to(visitor, claim):
    numbers = []
    for query in claim.cases.values() or [claim.parameters]:
        visitor.open(f"{claim.screen}?{urlencode(query, doseq=True)}")
        numbers += printed_numbers(visitor)
    assert numbers and not absent(claim.finding, numbers)
    assert absent("A figure of 0.4242 is not there.", numbers)
