import streamlit as st

from core.measures.association import MEASURES
from core.studies.attention import views
from core.studies.attention.analysis.correlation_tables import WINDOW_COLUMNS
from core.studies.attention.result import AttentionResult
from core.studies.attention.shown import Shown
from pages.widgets import results
from pages.widgets.page import display, url
from pages.widgets.studies import attention, concordance

SIDES = {"both": "Both sides", "left": "Left only"}
EXPLANATION = """
Every pair of words has a total of attention and a count of co-occurrences. The curve is the
correlation between the two, for each size of window.

- **Read the solid line against the other two.** Frequent words co-occur often in any table, so an
  untrained model, and even the product of the two words' frequencies, correlate highly. What
  training changes is *which* window fits best.
- **Residual r** first removes what the words' frequencies predict from both tables.
  **Rank correlation** keeps a few huge pairs from deciding the result.
- **Left only** is the fair match for a model that sees only earlier words. It sets the
  attention from each word against the counts of what precedes it.
- The rows of Vanni et al. are their published figures, on their own editions, with 300 words and
  punctuation. Click a pair in the scatter to read it in the corpus.
"""

page = display.Page("Attention against frequency")
result, every = attention.choose_result(attention.WITH_MODEL)
choice = attention.choose_words(result)
words = attention.compared_words(result, choice)
names = results.titles(every)
others = {stored.id: stored for stored in every if stored.id != result.id}
with display.widget_row():
    measure = url.segments("Measure", "measure", MEASURES)
    window = attention.choose_window(result.closest_window)
    with display.optional_widgets():
        directed = url.segments("Counts", "sides", SIDES) == "left"
        offered = {key: names[key] for key in others}
        chosen = url.several("Add other corpora", "compare", offered, [], 260)

shown = [result, *(results.opened(others[key], AttentionResult) for key in chosen)]
corpora = {names[one.id]: (one, choice.of(one)) for one in shown if len(choice.of(one)) > 1}
word, partner = (url.one(name, result.words, None) for name in ("word", "partner"))
view = views.against_frequency(corpora, measure, window, directed, (word, partner))
page.show(view, attention.follow)
if word and partner:
    concordance.show(result, [word, partner], window)
formats = dict.fromkeys(WINDOW_COLUMNS, st.column_config.NumberColumn(format="%.1f"))
st.header(f"{MEASURES[measure]} × 100", anchor=False)
st.dataframe(view.table, hide_index=True, height="content", column_config=formats, placeholder="–")
page.finish(
    EXPLANATION,
    result,
    f"Counts: {'left only' if directed else 'both sides'}.",
    f"The {len(words)} most frequent words were used.",
    str(choice),
    shown=Shown("frequency", choice, words, window, measure=measure, directed=directed),
)
