import streamlit as st

from core.studies.depth import sentences, views
from core.studies.depth.headings import HEADINGS, with_headings
from pages.widgets.page import display, text
from pages.widgets.studies import depth

EXPLANATION = """
**BLEU** scores translations against a person's, from 0 to 100. 3+1 means 3 encoder + 1 decoder
layers. Each bar or point is one trained model, or the mean of its seeds, and the line through it is
the 95% interval from resampling the test sentences.

- One of Li and Luo's experiments is drawn as a curve if the sweep has three or more of its depths.
  There, short ticks are single seeds, and the **ring** and the dotted line mark the usual 6+6.
  **○** is a model still pending, **×** one that diverged, and **!** one that failed to train.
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
FORMATS = {
    **dict.fromkeys(("bleu", "chrf", "dev_bleu"), "%.1f"),
    "dev_loss": "%.2f",
    **dict.fromkeys(("parameters", "training_seconds", "speed"), "%,.0f"),
}

page = display.Page("Depth sweeps")
result = depth.choose_sweep()
pair = depth.choose_pair(result)
view = views.sweeps(depth.related_sweeps(result, pair), pair)
page.show(view, above=1)
if view.table is not None:
    st.header("Li and Luo's findings, at this scale", anchor=False)
    text.table(list(view.table.columns), view.table.to_numpy().tolist())
    text.small(f"Each ± is a 95% margin. {sentences.SHARP}")
st.header("Every model", anchor=False)
formats = {
    HEADINGS[name]: st.column_config.NumberColumn(format=form) for name, form in FORMATS.items()
}
st.dataframe(with_headings(result.cells()), hide_index=True, column_config=formats, placeholder="–")
page.finish(EXPLANATION, result)
