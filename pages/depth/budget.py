import streamlit as st

from core.studies.depth import sentences, training_budgets, views
from pages.widgets.page import display, frame, text, url
from pages.widgets.studies import depth

EXPLANATION = """
A short training favours whichever model learns fastest, which need not be the one that ends best.
This screen gathers every sweep of the same text and settings that differs only in its **steps**.
Each point is a separate training, with its own full learning-rate schedule.

- Two models are **tied** if the gap between them is within its 95% margin.
- A gap is **still moving** if it changed by more than noise between the two longest trainings.
  Then neither result says what a longer training would give.
- If it did not, it is steady **so far**: a much longer training could still change it.
- Models that failed to train are left out.
"""

page = display.Page("Training budget")
result = depth.choose_sweep()
with display.widget_row():
    pair = depth.choose_pair(result)
    sweeps = depth.related_sweeps(result, pair)
    table = training_budgets.by_budget(sweeps, pair)
    names = training_budgets.design_names(table)
    if len(names) < 2:
        text.callout("This screen needs two models of different shapes that trained.", "info")
        raise frame.NothingMoreToShow
    usual = training_budgets.best_followed(table)
    first, second = url.two(("First", "Second"), names, usual, 190)
page.show(views.training_budget(sweeps, pair, first, second))
if training_budgets.trend(sweeps, pair, first, second).change is None:
    text.small("To see whether it holds, train both for four times as long:")
    command = sentences.longer_sweep(result, pair, [first, second])
    st.code(command, language=None, wrap_lines=True)
page.finish(EXPLANATION, result)
