import streamlit as st

from core.gallery import summaries
from core.papers import AUTHORS
from core.studies import findings
from pages.widgets import results
from pages.widgets.page import display, frame, screens, scrolling, text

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


page = display.Page("Findings")
found = summaries.claims(results.scan()[0])
counts = findings.count_verdicts(found)
page.lead(
    f"The three papers below make {sum(counts.values())} claims. Here is how they fare on other "
    "data, often with smaller models."
)
st.html(" ".join(text.verdict(name, count) for name, count in counts.items()))
text.small(
    "NMI (normalised mutual information) is how well clusters match labels, and CKA (centred "
    "kernel alignment) is how alike two layers are, both from 0 to 1. BLEU scores translations "
    "from 0 to 100. 6+2 means 6 encoder + 2 decoder layers. ± is a 95% margin. “Within noise” "
    "means that our measurements can neither confirm the claim nor rule it out."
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
                screen = screens.at_path(claim.screen)
                if len(claim.cases) > 1:
                    with st.popover("See", type="tertiary", width=LINK_WIDTH):
                        for name, query in claim.cases.items():
                            frame.link(screen, text.literal(name), "arrow_forward", query)
                elif claim.screen:
                    frame.link(
                        screen, "See it", "arrow_forward", claim.parameters, width=LINK_WIDTH
                    )
                else:
                    st.html("<span></span>", width=LINK_WIDTH)
with frame.secondary("footer"):
    display.explain(EXPLANATION)
    display.download_csv("Download as CSV", lambda: findings.table(found), "findings")
scrolling.keep_place()
