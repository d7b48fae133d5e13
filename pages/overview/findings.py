import streamlit as st

from core.export.spreadsheet import to_csv
from core.hashing import digest
from core.papers import AUTHORS
from core.store.results import StoredResult, find_intact, scan
from core.studies import findings, registry
from pages.widgets import display, frame, results, screens, text

EXPLANATION = """
Our figures and verdicts are computed from the stored results on public data. **Our data and scale
differ from the papers'**, so a claim that does not hold here may still hold on theirs.

- A claim made of several cases **holds** if all do, **holds in part** if half or more do, and
  otherwise **does not hold**. Groups of layers hold only if both of the paper's linkages give
  them.
- **Our own question** marks what a paper leaves open. It has an answer, and no verdict.
- A claim about a difference holds if its whole 95% margin supports it, does not hold if none of it
  does, and is otherwise **within noise**.
- A published NMI holds if ours is no more than 0.1 below it. "Most" is over half of the variance.
  In BLEU, "sharp" is over 2 points, and "flat" or "slight" under 2.
"""
LINK_WIDTH = 80


@st.cache_resource(max_entries=2, show_spinner="Checking the claims against the results")
def check(version: str, _public: list[StoredResult]) -> findings.Findings:
    intact = filter(None, (find_intact(stored.id) for stored in _public))
    return findings.check_claims([results.opened(stored, registry.read) for stored in intact])


page = display.Page("Findings")
public = [
    stored
    for stored in scan()[0]
    if stored.study in registry.STUDIES and stored.manifest["input"].get("in_catalogue")
]
found = check(digest([(stored.id, stored.manifest["files"]) for stored in public]), public)
counts = findings.count_verdicts(found)
page.lead(f"The three papers make {sum(counts.values())} claims. On our data, at our scale:")
st.html(" ".join(text.verdict(name, count) for name, count in counts.items()))
text.small(
    "NMI is normalised mutual information between clusters and labels. CKA is centred kernel "
    "alignment between two layers. 6+2 means 6 encoder + 2 decoder layers."
)

for paper, claims in found.items():
    st.header(f"{paper.capitalize()}: {AUTHORS[paper]}", anchor=False)
    with st.container(gap=None):
        with st.container(horizontal=True, wrap=False):
            text.claim(["The claim", "We find", "The baseline"], None)
            st.html("<span></span>", width=LINK_WIDTH)
        for number, claim in enumerate(claims):
            with st.container(horizontal=True, wrap=False, key=f"claim-{paper}-{number}"):
                text.claim([claim.statement, claim.finding, claim.baseline], claim.verdict)
                if claim.screen:
                    screen = screens.at_path(claim.screen)
                    frame.link(
                        screen, "See it", "arrow_forward", claim.parameters, width=LINK_WIDTH
                    )
                else:
                    st.html("<span></span>", width=LINK_WIDTH)
with frame.secondary("footer"):
    display.explain(EXPLANATION)
    display.download(
        "Download as CSV", lambda: to_csv(findings.table(found)), "findings.csv", "text/csv"
    )
