import streamlit as st

from core.measures import groups
from core.studies.layers import views
from pages.widgets import display, layers, url

EXPLANATION = """
Each layer is represented by the mean of its word vectors. The tree joins the closest layers first,
so a low join means two layers are alike. Cutting it along the dashed line gives the **groups that
colour every other screen**.

- **Ward, Euclidean** also sees how long the mean vectors are; the box plots show that spread.
  **Average, cosine** sees only their direction.
- The **suggested** cut lies in the widest gap between joins, relative to their height.
- The **percentage** under a group is its stability. The words were resampled 200 times, with
  replacement; it says how often a cut into as many groups gave that same group. It does not say
  that another word set would.
"""

page = display.Page("Dendrogram cutter")
result, cut, _ = layers.choose_result()
merges, count = result.stack.dendrograms[cut.linkage], len(cut.groups)
heights = groups.cut_heights(merges)
fitting = [height for height in heights if groups.count_at(merges, height) == count]
height = url.one("height", fitting, groups.height_for(merges, count))

with display.widget_row():
    url.segments("Linkage", "linkage", groups.LINKAGES, clears=["groups", "height"])
    with display.optional_widgets():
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
page.show(views.groups(result, cut, height))
page.finish(EXPLANATION, result.id)
