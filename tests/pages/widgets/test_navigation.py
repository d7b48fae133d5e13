import re

import pytest

from core.environment import ROOT


@pytest.mark.parametrize("path", ["layers-new", "attention-new", "depth-new"])
def test_a_read_only_copy_offers_no_form(visitor, path):
    visitor.open(path)
    assert "read-only" in visitor.lead and not visitor.test.button


def test_every_link_of_the_tour_opens_the_result_that_it_names(visitor):
    tour = (ROOT / "docs" / "tour.md").read_text("utf-8")
    links = re.findall(r"\(http://127\.0\.0\.1:8501/(\S*)\)", tour)
    assert len(links) >= 10
    for link in links:
        visitor.open(link)
        assert not visitor.texts("error"), link
        for identifier in re.findall(r"result=([\w-]+)", link):
            assert visitor.parameters["result"] == identifier
