import streamlit as st

from core.studies.depth import sentences as findings
from core.studies.depth.charts.sweeps import depth_sweeps
from core.studies.depth.verdicts import verdicts
from pages.widgets import depth, display, text

EXPLANATION = """
Each point is one trained model, or the mean of its seeds, which show as short ticks. Its vertical
bar is the 95% interval from resampling the test sentences. The **ring** and the dotted line mark
the usual 6+6 model. **○** is a cell still pending, **×** one that diverged, and **!** one that
finished but failed to learn to use its source sentence.

- Deep **post-norm** models are known to be hard to train. **Pre-norm** is the control: where it
  does not fall too, a fall is a failure to train, not a cost of depth.
- Each finding of Li and Luo is put to the post-norm cells as one or more comparisons. It **holds**
  if the whole margin bears it out, and **does not hold** if none of it does. The margin covers both
  test sentences and seeds. "Sharp" means over 2 BLEU, and "flat" or "slight" under 2.
- A verdict is true **at this scale**: this data, model width and number of steps.
"""
ONE_DECIMAL = st.column_config.NumberColumn(format="%.1f")
WHOLE = st.column_config.NumberColumn(format="%,.0f")

lead = display.heading("Depth sweeps")
result, scores = depth.choose_sweep()
chart = st.container()
st.header("The paper's findings, at this scale", anchor=False)
with display.controls():
    pair = depth.choose_pair(result)
    text.small(findings.seeds(scores.noise))
judged = verdicts(scores, pair)
with lead:
    text.lead(findings.best(result, scores, pair))
figure = depth_sweeps(result, scores, judged)
with chart:
    if outside := findings.outside_experiments(result):
        text.callout(outside, "info")
    display.show(figure)
formats = {
    "difference": st.column_config.NumberColumn("difference in BLEU", format="%+.1f"),
    "margin": st.column_config.NumberColumn(format="± %.1f"),
}
st.dataframe(judged, hide_index=True, height="content", column_config=formats, placeholder="–")
st.header("Every cell", anchor=False)
formats = dict.fromkeys(("bleu", "chrf", "dev_bleu"), ONE_DECIMAL)
formats |= dict.fromkeys(("parameters", "training_seconds", "speed"), WHOLE)
st.dataframe(result.cells(), hide_index=True, column_config=formats, placeholder="–")
display.footer(EXPLANATION, [figure], result.id)
