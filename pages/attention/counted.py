import streamlit as st

from core.studies.counted import views
from core.studies.counted.result import CountedResult
from pages.widgets import results
from pages.widgets.page import display

EXPLANATION = """
Vanni et al. suggest that co-occurrence counts could replace attention, or give it a start. Here the
same miniature GPT is trained six ways, with the same steps, batches and initial weights, for each
of three seeds.

- **Learned** is ordinary attention.
- **Association × distance** weighs an earlier word by how much more often than chance it comes
  within five words before this one in the training text, times 1 / (1 + distance).
- **Learned, started from association** learns only a correction to those weights.
- **Raw counts** weighs it by one more than the number of times that it comes before this word. That
  favours the commonest words.
- **Uniform** attends equally to all earlier words, and **by distance** in proportion to
  1 / (1 + distance). Neither knows which words they are, so they are the baselines.

Perplexity is roughly how many words the model hesitates between. A margin is a 95% interval over
the seeds. The time for counts includes the counting.
"""

page = display.Page("Counted attention")
result, _ = results.choose("counted", CountedResult)
view = views.variants(result)
page.show(view)
st.dataframe(view.table, hide_index=True, alt="Means and ranges over the seeds")
page.finish(EXPLANATION, result)
