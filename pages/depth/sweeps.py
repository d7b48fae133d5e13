import streamlit as st

from core.studies.depth import views
from pages.widgets.page import display, text
from pages.widgets.studies import depth

EXPLANATION = """
Each point is one trained model, or the mean of its seeds, which show as short ticks. Its vertical
bar is the 95% interval from resampling the test sentences. The **ring** and the dotted line mark
the usual 6 encoder + 6 decoder layers (6+6). **○** is a model still pending, **×** one that
diverged, and **!** one that failed to train.

- A model has **failed to train** if it ignores its source sentence, or is far worse than one that
  is no deeper on either side. It is kept out of the verdicts, the choice of the best and the axis.
- Deep **post-norm** models are known to be hard to train. **Pre-norm** is the baseline: where it
  does not fall too, a fall is a failure to train, not a cost of depth.
- Each finding of Li and Luo is tested by comparing some post-norm models. It **holds**
  if the whole margin supports it, and **does not hold** if none of it does. The margin covers both
  test sentences and seeds, so a verdict needs a second seed. "Sharp" means over 2 BLEU, and "flat"
  or "slight" under 2.
- A verdict is true **at this scale**: this data, model width and number of steps.
"""
ONE_DECIMAL = st.column_config.NumberColumn(format="%.1f")
WHOLE = st.column_config.NumberColumn(format="%,.0f")

page = display.Page("Depth sweeps")
result = depth.choose_sweep()
chart = st.container()
st.header("Li and Luo's findings, at this scale", anchor=False)
with display.widget_row():
    pair = depth.choose_pair(result)
    view = views.sweeps(depth.related_sweeps(result, pair), pair)
    text.small(*view.notes)
page.lead(*view.lead)
with chart:
    page.draw(view.figures[0])
    for warning in view.warnings:
        text.callout(warning, "warning")
formats = {
    "difference": st.column_config.NumberColumn("difference in BLEU", format="%+.1f"),
    "margin": st.column_config.NumberColumn(format="± %.1f"),
}
st.dataframe(view.table, hide_index=True, height="content", column_config=formats, placeholder="–")
st.header("Every model", anchor=False)
formats = dict.fromkeys(("bleu", "chrf", "dev_bleu"), ONE_DECIMAL)
formats |= dict.fromkeys(("parameters", "training_seconds", "speed"), WHOLE)
st.dataframe(result.cells(), hide_index=True, column_config=formats, placeholder="–")
page.finish(EXPLANATION, result)
