import streamlit as st

from core.studies.ranking import views
from pages.widgets.page import display, frame, text, url
from pages.widgets.studies import items, ranking

EXPLANATION = """
The map shows the {unit}s on the first two principal components of one candidate's vectors, at equal
scales. Click a point to read it and its 10 nearest neighbours, which the lines lead to.

- Two axes hold a small share of the variance, so true neighbours can look far apart here.
- **Clusters** come from k-means on the first 32 components, with as many clusters as labels, up to
  50. It does not see the labels.
- A {unit} **sits among another label** if over half of its neighbours have that one. It may be
  mislabelled, or belong to both; or the model may have misread it.
"""
COLOURS = {"label": "Label", "cluster": "Cluster"}
SHOWN_CHARACTERS = 130

page = display.Page("Map and neighbours")
result = ranking.choose_result()
with display.widget_row():
    choice = ranking.choose_candidate(result)
    with display.optional_widgets():
        colour = url.segments("Colour by", "colour", COLOURS)
    row = items.choose(result, 290)
ranking.require_details(result, choice)
astray, readable = views.astray(result, choice), result.readable_words()
if row is None:
    row = int(next(iter(astray["row"]), readable["row"][0]))
view, at = views.arrangement(result, choice, colour == "cluster", row), result.position_of(row)
page.lead(*view.lead)
with display.side_by_side():
    with st.container(width=580, gap="xsmall"):
        page.draw(view.figures[0], items.follow)
    with st.container(width=440, height=480, border=False, gap="xsmall"):
        items.show(result, readable.iloc[[at]])
        if "context" not in readable:
            items.offer_text(result, row)
        cluster = result.placed_items(choice)["cluster"][at]
        text.small(f"It is in cluster {cluster}. Its neighbours, the nearest first:")
        items.show(result, readable.iloc[result.neighbours_of(choice, at)], SHOWN_CHARACTERS)
text.small(*view.notes)

st.header(f"{result.unit.capitalize()}s that sit among another label", anchor=False)
if astray.empty:
    text.small("There are none.")
else:
    headings = {"word": result.unit, "among": "its neighbours' label"}
    share = st.column_config.NumberColumn("their share", format="percent")
    st.dataframe(
        astray, hide_index=True, height=250, column_config={**headings, "among_share": share}
    )
with frame.secondary("neighbours"):
    display.download_csv(
        f"Download each {result.unit}'s neighbours and cluster as CSV",
        lambda: views.neighbours(result, choice),
        f"{result.id}-neighbours-{choice}",
    )
page.finish(EXPLANATION.format(unit=result.unit), result)
