import streamlit as st

from core.studies.ranking import charts, sentences, views
from pages.widgets.page import display, frame, screens, scrolling, text, url
from pages.widgets.studies import ranking

EXPLANATION = """
A **candidate** is a model cut after one layer, with one way of pooling a {unit}'s tokens into a
vector. Higher is better, and further left is cheaper. Click one to choose it; the table has them
all.

- The **stock model** is exactly what sentence-transformers gives, with its prompts. For any other
  model it is the mean of the last layer.
- The other candidates are **standardised** in each dimension, **shortened** to their main
  directions, or **projected** to suit your answers. What is fitted is scored on other rows.
- **Choice 1 is the cheapest candidate that is shown to be as good as the highest** (`tied` in the
  table). With too few rows to show that, it is the highest. The others follow by score.
- The highest of many scores is partly luck. So the choice is made again on four fifths of the rows
  and scored on the other fifth, five times over, and no changed model is shown above that score.
  **Uncorrected** is the score before that.
- **Gain** is the score less that of the same model as it is.
- An encoder's **first** and **last token** are its special ones, such as [CLS] and [SEP].
- **Cost** counts the parameters in the layers that are run. Time is roughly in proportion to it.
"""
SCORES = ("score", "low", "high", "uncorrected", "gain", "accuracy", "recall")

page = display.Page("Models and layers")
result = ranking.choose_result()
choice = url.one("choice", result.candidates.index.tolist(), 1)
view = views.ranking(result, choice)
page.show(view, url.follow)
with frame.secondary("table"):
    with display.widget_row():
        ranking.choose_candidate(result)
        for screen in map(screens.at_path, ("ranking-vectors", "ranking-cases")):
            frame.link(screen, screen.title, "arrow_forward", frame.carried(screen))
    with scrolling.section("layers"):
        text.small(*sentences.earlier_against_last(result))
    page.row(views.widths(result, choice), url.follow)
    columns = dict.fromkeys(SCORES, ranking.score_column(result))
    for end in ("low", "high"):
        columns[f"gain_{end}"] = ranking.score_column(result, f"gain, {end}")
    columns["cost"] = st.column_config.NumberColumn(format="compact")
    table = charts.candidate_table(result).round(3)  # A column's step would cut digits off.
    st.dataframe(table, hide_index=True, column_config=columns)
page.finish(EXPLANATION.format(unit=result.unit), result)
