import streamlit as st

from core.studies.depth import sentences as findings
from core.studies.depth.charts.comparison import difference, learning_curves
from core.studies.depth.choosing import design_key, design_name, usual_rivals
from core.studies.depth.translations import side_by_side
from pages.widgets import depth, display, jobs, text, url

EXPLANATION = """
Two things can make one cell look better by luck: the test sentences, and the training seed.

- The **paired bootstrap** draws the test sentences again 1,000 times, the same for both cells. If
  the blue bars stay clear of zero, other test sentences would not reverse the order.
- That says nothing about training again. The **grey band** is the difference that seeds alone give,
  judged from the sweep's cells with several seeds. A real difference must clear both.
- The scored model is the one with the lowest dev loss along its curve. A curve that is still
  falling at the end means that more steps could change the order.
"""

lead = display.heading("Compare two cells")
result, scores = depth.choose_sweep()
with display.controls():
    ranked = depth.scored_designs(scores, depth.choose_pair(result), 2)
    designs = {design_key(design): design for _, design in ranked.iterrows()}
    names = {key: design_name(design) for key, design in designs.items()}
    usual = [design_key(design) for design in usual_rivals(ranked)]
    first = url.select("First", "first", names, usual[0], 190)
    rest = {key: name for key, name in names.items() if key != first}
    second = url.select("Second", "second", rest, next(k for k in usual if k in rest), 190)
one, other = (scores.of(designs[key]) for key in (first, second))
found = scores.difference(one, other)
with lead:
    text.lead(findings.comparison(designs[first], designs[second], found))
figures = [
    learning_curves(result, {names[first]: one, names[second]: other}),
    difference(scores.resampled(one) - scores.resampled(other), found),
]
with display.side_by_side():
    for figure in figures:
        display.show(figure)

st.header("Translations", anchor=False)
if (table := side_by_side(result, one.iloc[0], other.iloc[0])) is None:
    jobs.offer_own_copy(result.stored, result.arguments, "sentences and translations")
else:
    text.small("Each cell's first seed. The widest gaps in sentence BLEU come first.")
    titles = {
        "source": "Source",
        "reference": "Reference",
        "first": names[first],
        "second": names[second],
    }
    columns = {
        name: st.column_config.TextColumn(title, width=225) for name, title in titles.items()
    }
    columns["gap"] = st.column_config.NumberColumn("Gap", format="%+.0f")
    st.dataframe(table, hide_index=True, row_height=72, height=470, column_config=columns)
display.footer(EXPLANATION, figures, result.id)
