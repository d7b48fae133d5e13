import streamlit as st

from core.measures import groups
from core.studies.layers import views
from core.wording import counted
from pages.widgets.page import display, url
from pages.widgets.studies import layers

EXPLANATION = """
The tree joins the closest layers first, so a low join means two layers are alike. Cutting it along
the dashed line gives the **groups that colour every other screen**.

- **Adjacent layers, CKA** (centred kernel alignment) compares how the layers arrange all the
  {unit}s, and joins only neighbouring layers.
- The other two trees are those of Ait Saada et al., and see only each layer's mean vector. **Ward,
  Euclidean** also sees how long it is; the box plots show that spread. **Average, cosine** sees
  only its direction.
- The **adjusted Rand index** is 1 if two trees give the same groups. Trust a boundary that all
  three draw.
- The **suggested** cut has from 3 groups up to half as many groups as layers. Of those cuts, it is
  the one where the join above is the most times higher than the join below. So it need not be in
  the gap that looks widest: that often gives 2 groups, which only sets one end layer apart. With
  fewer than 6 layers, 2 groups can be suggested too.
- The **percentage** under a group is its stability: how often, in 200 resamples of the {unit}s, a
  cut into as many groups gave that same group. It does not say that other {unit}s would, or that
  the tree measures the right thing.
"""

page = display.Page("Dendrogram cutter")
result, cut, _ = layers.choose_result()
merges, count = result.stack.dendrograms[cut.linkage], len(cut.groups)
heights = groups.cut_heights(merges)
fitting = [height for height in heights if groups.count_at(merges, height) == count]
height = url.one("height", fitting, groups.height_for(merges, count))

with display.widget_row():
    url.segments("Tree", "linkage", groups.LINKAGES, clears=["groups", "height"])
    with display.optional_widgets():
        by = url.segments("Cut by", "by", {"groups": "Groups", "height": "Height"})
    if by == "groups":
        url.slider("Number of groups", "groups", range(1, len(result.layers) + 1), count, 190)
    else:
        st.select_slider(
            "Height",
            heights,
            height,
            format_func="{:.4g}".format,
            width=190,
            **url.bind("height", height, also=lambda at: {"groups": groups.count_at(merges, at)}),
        )
    suggested = groups.suggested_count(merges)
    st.button(
        f"Suggested: {counted(suggested, 'group')}",
        disabled=count == suggested,
        on_click=url.write,
        args=("groups", None, ["height"]),
    )
page.show(views.groups(result, cut, height), above=2)
page.finish(EXPLANATION.format(unit=result.unit), result, shown=cut)
