import streamlit as st

from core.charts.dendrogram import box_plots, dendrogram
from core.measures import groups
from core.studies.layers import sentences
from pages.widgets import display, layers, text, url

EXPLANATION = """
Each layer is summed up by the mean of its word vectors. The tree joins the closest layers first,
so a low join means two layers are alike. Cutting it along the dashed line gives the **groups that
colour every other screen**.

- **Ward, Euclidean** also sees how long the mean vectors are; the box plots show that spread.
  **Average, cosine** sees only their direction.
- The **suggested** cut lies in the widest gap between joins, relative to their height.
- The **percentage** is the control. The words were drawn again, with replacement, 200 times; it
  says how often the same number of groups gave just that group. It does not say that another word
  set would.
"""

lead = display.heading("Dendrogram cutter")
view = layers.choose_view()
result, cut = view.result, view.cut
merges, count = result.dendrograms[cut.linkage], len(cut.groups)
heights = groups.cut_heights(merges)
fitting = [height for height in heights if groups.count_at(merges, height) == count]
height = url.one("height", fitting, groups.height_for(merges, count))

with display.controls():
    url.segments("Linkage", "linkage", groups.LINKAGES, clears=["groups", "height"])
    with display.more_controls():
        by = url.segments("Cut by", "by", {"groups": "Groups", "height": "Height"})
    if by == "groups":
        url.slider("Number of groups", "groups", range(1, len(result.layers) + 1), count, 280)
    else:
        st.select_slider(
            "Height",
            heights,
            height,
            format_func="{:.4g}".format,
            width=280,
            **url.bind(
                "height", height, then=lambda at: url.write("groups", groups.count_at(merges, at))
            ),
        )
    suggested = groups.suggested_count(merges)
    st.button(
        f"Suggested: {suggested} groups",
        disabled=count == suggested,
        on_click=url.write,
        args=("groups", None, ["height"]),
    )
with lead:
    text.lead(sentences.cut(result, cut))
figures = [dendrogram(result, cut, height), box_plots(result, cut)]
with display.side_by_side():
    for figure in figures:
        display.show(figure)
display.footer(EXPLANATION, figures, result.id)
