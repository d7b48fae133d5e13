import streamlit as st

from core.studies.attention.settings import softmax_notes
from core.studies.counted import sentences
from core.studies.counted.charts import learning_curves, spread
from core.studies.counted.result import STUDY, CountedResult
from pages.widgets import display, results, text

EXPLANATION = """
The paper suggests that counts of co-occurrence could replace attention. Here the same miniature GPT
is trained four ways, with the same steps, batches and first weights, for each of three seeds.

- **Learned** is ordinary attention.
- **From counts**: a word attends to each earlier one in proportion to one more than the number of
  times that it follows that word, within the window, in the training text.
- **Uniform** attends equally to all earlier words, and **by distance** in proportion to
  1 / (1 + distance). Neither knows which words they are, so they are the controls.

Perplexity is roughly how many words the model hesitates between. A margin is a 95% interval over
the seeds. The time for counts includes the counting.
"""

lead = display.heading("Counted attention")
stored, _ = results.choose(STUDY, ())
result = results.opened(stored, CountedResult)
settings = ", ".join(
    f"{name} {value:,}" if isinstance(value, int) else f"{name} {value}"
    for name, value in stored.manifest["settings"].items()
)
results.record(stored, [f"Every model: {settings}.", *softmax_notes(result.arguments)])
with lead:
    text.lead(f"{sentences.against_learned(result)} {sentences.against_controls(result)}")
figures = [spread(result, "perplexity"), spread(result, "seconds"), learning_curves(result)]
with display.side_by_side():
    for figure in figures:
        display.show(figure)
st.dataframe(sentences.table(result), hide_index=True, alt="Means and ranges over the seeds")
display.footer(EXPLANATION, figures, result.id)
