import streamlit as st

from core.measures.association import MEASURES
from core.studies.attention import correlation_tables, sentences
from core.studies.attention.charts.frequency import correlation_by_window, pair_scatter
from core.studies.attention.pairs import pair_table
from core.studies.attention.result import AttentionResult
from pages.widgets import attention, display, results, text, url

SIDES = {"both": "Both sides", "left": "Left only"}
EXPLANATION = """
Every pair of words has a total of attention and a count of co-occurrences. The curve is the
correlation between the two, for each size of window.

- **Read the solid line against the other two.** Frequent words meet often in any table, so an
  untrained model, and even the product of the two words' frequencies, correlate highly. What
  training changes is *which* window fits best.
- **Residual r** first removes what the words' frequencies predict from both tables.
  **Rank correlation** keeps a few huge pairs from deciding the result.
- **Left only** is the fair match for a model that sees only earlier words. It sets the
  attention from each word against the counts of what precedes it.
- The paper's rows are copied from it, for its own editions of the texts, with 300 words and
  punctuation. Click a pair in the scatter to read it in the corpus.
"""
correlations = st.cache_data(max_entries=64, show_spinner=False, hash_funcs=attention.BY_ID)(
    AttentionResult.correlations
)

lead = display.heading("Attention against frequency")
result, every = attention.choose_result()
size = attention.choose_words(result)
names = results.titles(every)
others = {stored.id: stored for stored in every if stored.id != result.id}
with display.controls():
    measure = url.segments("Measure", "measure", MEASURES)
    window = attention.choose_window(result.closest_window)
    with display.more_controls():
        directed = url.segments("Counts", "sides", SIDES) == "left"
        offered = {key: names[key] for key in others}
        chosen = url.several("Other corpora", "compare", offered, list(others)[:2], 380)

tables = {}
for one in [result, *(attention.opened(others[key]) for key in chosen)]:
    table = correlations(one, one.most_frequent(*size), measure, directed)
    as_in_paper = measure == "pearson" and not directed
    tables[names[one.id]] = correlation_tables.with_published(one, table) if as_in_paper else table
with lead:
    text.lead(sentences.correlation(tables[names[result.id]], measure))
long = correlation_tables.long_table(tables)
pair = tuple(url.one(name, result.words, None) for name in ("word", "partner"))
pairs = pair_table(result, result.most_frequent(*size), None, window, directed)
figures = [correlation_by_window(long, measure), pair_scatter(pairs, window, pair)]
with display.side_by_side():
    display.show(figures[0])
    display.show(figures[1], attention.follow)
if pair[0] and pair[1]:
    attention.show_concordance(result, [pair[0], pair[1]], window)
wide = correlation_tables.wide_table(long)
formats = {name: st.column_config.NumberColumn(format="%.1f") for name in wide.columns[2:]}
st.header(f"{MEASURES[measure]} × 100", anchor=False)
st.dataframe(wide, hide_index=True, height="content", column_config=formats, placeholder="–")
display.footer(EXPLANATION, figures, result.id)
