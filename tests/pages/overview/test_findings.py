import re


def test_the_download_has_the_verdicts_shown_and_a_finding_leads_to_its_view(visitor):
    visitor.open("findings")
    verdicts = visitor.table("findings")["verdict"].tolist()
    markup = "".join(one for one in visitor.test.main.html.values if "ls-claim" in one)
    assert verdicts and re.findall('class="ls-verdict[^>]*>([^<]*)', markup) == verdicts
    first = visitor.test.main.page_link[0]
    visitor.open(f"{first.page}?{first.query_string}")
    assert "{1} {2–4} {5–8} {9–11} {12}" in visitor.lead
