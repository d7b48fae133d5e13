import streamlit as st

from core.studies.ranking import charts, sentences, views
from pages.widgets.page import display, frame, screens, scrolling, text, url
from pages.widgets.studies import ranking

EXPLANATION = """
Each point is a **candidate**: a model cut after one layer, with one way of pooling a {unit}'s
tokens into a vector. Higher is better, and further left is cheaper. Click one to choose it.

- The **score** is neighbour agreement: the share of a {unit}'s 10 nearest neighbours that have its
  label, after each dimension is standardised. It says how well plain cosine search and clustering
  would work, not how well a fine-tuned model would.
- A model's **usual embedding** is its sentence-transformers pooling and prompt if it has them, and
  otherwise the mean of its last layer. It is standardised like the rest.
- A candidate is **tied** if it does at least as well as the highest in more than 2.5% of resamples
  of the {unit}s. **Choice 1 is the cheapest of the tied**, and the others follow by score. Ties are
  judged {unit} by {unit}, so a candidate that is steadily a little worse can be untied, while a
  lower but less steady one is tied.
- The highest of many scores is partly luck. So the choice is made again on four fifths of the rows
  and scored on the other fifth, five times over, and no candidate is shown above that score.
  **Uncorrected** is the score before that, by which ties are judged.
- An encoder's **first** and **last token** are its special ones, such as [CLS] and [SEP].
- **Cost** counts the parameters in the layers that are run. Time is roughly in proportion to it.
"""
SHARE = st.column_config.NumberColumn(format="percent", step=0.001)

page = display.Page("Models and layers")
result = ranking.choose_result()
choice = url.one("choice", result.candidates.index.tolist(), 1)
view = views.ranking(result, choice)
page.show(view, url.follow)
with frame.secondary("table"):
    with display.widget_row():
        ranking.choose_candidate(result)
        for screen in map(screens.at_path, ("ranking-neighbours", "ranking-vectors")):
            frame.link(screen, screen.title, "arrow_forward", frame.carried(screen))
    with scrolling.section("layers"):
        text.small(*sentences.earlier_against_last(result))
    shares = dict.fromkeys(("score", "low", "high", "uncorrected"), 3)
    columns = dict.fromkeys(shares, SHARE)
    columns["cost"] = st.column_config.NumberColumn(format="compact")
    st.dataframe(
        charts.candidate_table(result).round(shares), hide_index=True, column_config=columns
    )
page.finish(EXPLANATION.format(unit=result.unit), result)
