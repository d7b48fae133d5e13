import streamlit as st

from core.export import contents
from core.export.spreadsheet import to_csv
from core.hashing import digest
from core.papers import AUTHORS
from core.store.results import StoredResult, find_whole, scan
from core.studies import findings
from core.studies.registry import KINDS
from pages.widgets import display, frame, results, screens, text

EXPLANATION = """
Our figures and verdicts are computed from the stored results on public data. **Our data and scale
differ from the papers'**, so a claim that does not hold here may still hold on theirs.

- A claim made of several cases **holds** if all do, **holds in part** if half or more do, and
  otherwise **does not hold**. A paper's groups of layers are sought by both linkages.
- **Our own question** marks what a paper leaves open. It has an answer, and no verdict.
- A claim about a difference holds if its whole 95% margin bears it out, does not hold if none of it
  does, and is otherwise **within noise**.
- A printed NMI holds if ours is no more than 0.1 below it. "Most" is over half of the variance.
  In BLEU, "sharp" is over 2 points, and "flat" or "slight" under 2.
"""
LINK_WIDTH = 80


@st.cache_resource(max_entries=2, show_spinner="Putting the claims to the results")
def judge(version: str, _public: list[StoredResult]) -> findings.Ledger:
    whole = filter(None, (find_whole(stored.id) for stored in _public))
    return findings.ledger([results.opened(stored, contents.read) for stored in whole])


lead = display.heading("Findings")
public = [
    stored
    for stored in scan()[0]
    if stored.study in KINDS and stored.manifest["input"].get("in_catalogue")
]
found = judge(digest([(stored.id, stored.manifest["files"]) for stored in public]), public)
counts = findings.tally(found)
with lead:
    text.lead(f"The three papers make {sum(counts.values())} claims. On our data, at our scale:")
st.html(" ".join(text.verdict(name, count) for name, count in counts.items()))

for study, claims in found.items():
    st.header(f"{study.capitalize()}: {AUTHORS[study]}", anchor=False)
    with st.container(gap=None):
        with st.container(horizontal=True, wrap=False):
            text.claim(["The paper says", "We find", "The control"], None)
            st.html("<span></span>", width=LINK_WIDTH)
        for number, claim in enumerate(claims):
            with st.container(horizontal=True, wrap=False, key=f"claim-{study}-{number}"):
                text.claim([claim.says, claim.ours, claim.control], claim.verdict)
                if claim.screen:
                    screen = screens.at_path(claim.screen)
                    frame.link(screen, "See it", "arrow_forward", claim.view, width=LINK_WIDTH)
                else:
                    st.html("<span></span>", width=LINK_WIDTH)
with frame.secondary("footer"):
    display.explain(EXPLANATION)
    display.download(
        "Download as CSV", lambda: to_csv(findings.table(found)), "findings.csv", "text/csv"
    )
