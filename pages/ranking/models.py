from functools import partial

import streamlit as st

from core import environment
from core.store.manifest import command_line
from core.studies.ranking import sentences, views
from core.studies.ranking.result import RankingResult
from pages.widgets import next_steps, takeaways
from pages.widgets.page import display, frame, screens, scrolling, text, url
from pages.widgets.studies import ranking

EXPLANATION = """
Each model is tried unchanged, and cut after each of its layers, with several ways of pooling a
{unit}'s tokens into one vector. Each such try is a **candidate**. Click one to choose it.

- The **unchanged** model (`stock` in the table) is exactly what sentence-transformers gives, with
  its prompts. For any other model it is the mean of the last layer.
- The other candidates are **standardised** (rescaled in each dimension), **shortened** to their
  main directions, or **projected** by a linear layer that is trained on your task. Whatever is
  trained is scored on other rows.
- **We advise the fastest candidate that is as good as the highest** (`tied` in the table). With too
  few rows to tell, we advise the highest.
- The highest of many scores is partly luck. So we choose again on four fifths of the rows and score
  on the other fifth, five times over. A higher score is lowered to that **estimate**, and
  `uncorrected` is the score before that.
- **TF-IDF** and **BM25** only count words, so they show what you get with no model.
- An encoder's **first** and **last token** are its special ones, such as [CLS] and [SEP].
- **Cost** counts the parameters in the layers that are run. Time is roughly in proportion to it.
"""
SCORES = ("score", "low", "high", "uncorrected", "gain", "accuracy", "recall")
SHRINK = "Make it smaller and faster"


def offer_model(result: RankingResult, choice: int) -> None:
    line = result.candidate(choice)
    folder_name = f"{line['name']}-{sentences.form_of(result, choice)}"
    model = takeaways.Model(result, sentences.name(result, choice), folder_name, {"choice": choice})
    shrink = partial(next_steps.shrink, result, choice)
    can_shrink = result.unit == "text" and line["layer"] > 1
    takeaways.offer_model(model, takeaways.NextStep(SHRINK, shrink) if can_shrink else None)


def show_candidates(result: RankingResult, choice: int) -> None:
    view = views.candidates(result, choice)
    ranking.choose_candidate(result)
    with scrolling.section("layers"):
        text.small(*view.lead)
    page.row(view.figures, url.follow)
    columns = dict.fromkeys(SCORES, ranking.score_column(result))
    for end in ("low", "high"):
        columns[f"gain_{end}"] = ranking.score_column(result, f"gain, {end}")
    columns["cost"] = st.column_config.NumberColumn(format="compact")
    assert view.table is not None
    table = view.table.round(3)  # A column's step would cut digits off.
    st.dataframe(table, hide_index=True, column_config=columns)


page = display.Page("Best embedding")
result = ranking.choose_result()
choice = url.one("choice", result.candidates.index.tolist(), 1)
view = views.ranking(result, choice)
page.lead(*view.lead)
page.warn(view.warnings)
with display.side_by_side():
    with st.container(width=display.ANSWER_WIDTH):
        page.draw(view.figures[0], url.follow)
    with takeaways.panel("Take this model" if choice == 1 else "Take the model that you chose"):
        text.small(sentences.makeup(result, choice))
        if environment.read_only():
            command = ["save-model", result.id, "--choice", str(choice), "--to", "my-model"]
            takeaways.show_command(command_line(command))
        elif ranking.has_details(result, choice):
            offer_model(result, choice)
        vectors = screens.at_path("ranking-vectors")
        frame.link(vectors, "Or get the vectors of a table", vectors.icon, frame.carried(vectors))
text.small(*view.notes)
if url.toggle("Show every layer and candidate", "details", False):
    show_candidates(result, choice)
page.finish(EXPLANATION.format(unit=result.unit), result)
