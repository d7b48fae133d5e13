import streamlit as st

from core.studies.ranking import views
from pages.widgets.page import display, frame, screens, text, url
from pages.widgets.studies import items, ranking

EXPLANATION = """
The {unit}s stand on {method}. Click a point to read it and its nearest neighbours, which the
lines lead to.

- A map cannot keep every distance, so true neighbours can look far apart here, and the gaps between
  its islands mean little.
- **Clusters** are found without the labels. There are as many as labels, up to 50.
- A {unit} **lies among another label** if over half of its neighbours have that label. It may be
  mislabelled, or belong to both; or the model may have misread it.
"""
COLOURS = {"label": "Label", "cluster": "Cluster"}
SHOWN_CHARACTERS = 130

page = display.Page("Map and neighbours")
result = ranking.choose_result()
if result.task != "labels":
    page.lead("This ranking has no labels to map. Its neighbours are under Gains and losses.")
    screen = screens.at_path("ranking-cases")
    frame.link(screen, screen.title, "arrow_forward", frame.carried(screen))
    raise frame.NothingMoreToShow
with display.widget_row():
    choice = ranking.choose_candidate(result)
    with display.optional_widgets():
        colour = url.segments("Colour by", "colour", COLOURS)
    row = items.choose(result, 240)
ranking.require_details(result, choice)
with st.spinner("Drawing the map"):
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

st.header(f"{result.unit.capitalize()}s that lie among another label", anchor=False)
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
page.finish(EXPLANATION.format(unit=result.unit, method=result.facts["map_method"]), result)
