import streamlit as st

from core.studies.depth import views
from core.studies.depth.analysis.choosing import default_rivals, design_key, design_name
from pages.widgets import jobs
from pages.widgets.page import display, text, url
from pages.widgets.studies import depth

EXPLANATION = """
Two things can make one model look better by luck: the test sentences, and the training seed.

- The **paired bootstrap** resamples the test sentences 1,000 times, the same for both models. If
  the blue bars stay clear of zero, other test sentences would not reverse the order.
- That says nothing about training again. The **grey band** is the difference that seeds alone give,
  judged from the sweep's models with several seeds. A real difference must clear both.
- The scored model is the one with the lowest dev loss along its curve. More steps could change
  the order: Training budget shows whether they do.
"""

page = display.Page("Compare two splits")
result = depth.choose_sweep()
with display.widget_row():
    pair = depth.choose_pair(result)
    ranked = depth.scored_designs(result, pair, 2)
    designs = {design_key(design): design for _, design in ranked.iterrows()}
    names = {key: design_name(design) for key, design in designs.items()}
    usual = [design_key(design) for design in default_rivals(ranked)]
    first, second = url.two(("First", "Second"), names, usual, 190)
page.show(views.two_designs(depth.related_sweeps(result, pair), designs[first], designs[second]))

st.header("Translations", anchor=False)
one, other = (result.scores.of(designs[key]).iloc[0] for key in (first, second))
if (table := views.translations(result, one, other)) is None:
    jobs.offer_recompute(result, "sentences and translations")
else:
    text.small("Each model's first seed. The widest gaps in sentence BLEU come first.")
    titles = {
        "source": "Source",
        "reference": "Reference",
        "first": names[first],
        "second": names[second],
    }
    columns = {
        name: st.column_config.TextColumn(title, width=225) for name, title in titles.items()
    }
    columns["pair"] = st.column_config.NumberColumn("Line")
    columns["gap"] = st.column_config.NumberColumn("Gap", format="%+.0f")
    st.dataframe(table, hide_index=True, row_height=72, height=470, column_config=columns)
page.finish(EXPLANATION, result)
