import pandas as pd
import streamlit as st

from core.figures import palette
from core.measures.uses import COUNTS
from core.studies.concordance import ORDERS, contexts_in_order
from core.studies.senses import sentences, views
from core.wording import counted
from pages.widgets.page import display, frame, scrolling, text, url
from pages.widgets.studies import concordance, senses

EXPLANATION = """
Each point is one use of the word, placed by the model's vector for it in its sentence. The uses are
clustered by Ward's method, with no labels. Click a point to read it, or a layer to go to it.

- The **silhouette** is near 1 if every use is much closer to its own cluster than to the next, and
  near 0 if not. The suggested number of clusters is the fewest that score about as well as any.
- Any cloud of points can be cut in two. So the **grey band** shows the same score on 19 clouds of
  random points with the same shape and a single centre. Only a score above it means real clusters.
- A cluster's lines start with the most **typical**: those nearest to its centre. Click a line to
  read its whole sentence, with its source.
- A **typical word nearby** stands within 5 words more often in this cluster than in the others.
  "12 of 15" means that 15 of the word's uses have it, and 12 of those are in this cluster.
- The map shows two axes of hundreds, so clusters can overlap on it.
"""
SORTS = {"typical": "Most typical", "left": ORDERS["left"], "right": ORDERS["right"]}
LINES = {5: "5", 20: "20", 1000: "All"}


def show_lines(table: pd.DataFrame) -> None:
    text.concordance(
        (
            row.context[: row.start],
            row.context[row.start : row.end],
            "",
            "",
            row.context[row.end :],
            concordance.source_of(result.sources.iloc[at]),
        )
        for at, (_, row) in zip(table.index, table.iterrows(), strict=True)
    )


page = display.Page("A word's uses")
result = senses.choose_result()
with display.widget_row():
    words = {word: word for word in result.words}
    word = url.select("Word", "word", words, result.words[0], 170, ["clusters", "use"])
    layer = url.slider("Layer", "layer", result.layers, result.facts["layer"], 240)
    suggested = result.suggested_count(word, layer)
    counts = {"suggested": f"Suggested: {suggested}"} | {str(n): str(n) for n in COUNTS}
    count = url.segments("Clusters", "clusters", counts)
found = result.clustering(word, layer, None if count == "suggested" else int(count))
names, use = senses.names(result), url.one("use", (found.rows + 1).tolist(), None)
page.show(views.clusters(result, found, names, use), url.follow)

table = views.most_typical_first(result, found, names)
if "context" not in table:
    concordance.offer_text(result, f"“{word}”")
elif use:
    with st.container(key="clicked", gap="xsmall"):
        text.small(f"The use that you clicked, in cluster {table['cluster'][use - 1]}:")
        show_lines(table.loc[[use - 1]])
        scrolling.reveal(".st-key-clicked", once_for=use)
with display.widget_row():
    st.header("The clusters", anchor=False, width="content")
    most = url.select("Lines of each", "lines", LINES, 5, 110) if "context" in table else 0
    if most:
        table = contexts_in_order(table, url.segments("Sort by", "sort", SORTS))
for number, colour in zip(found.numbers, palette.CATEGORIES, strict=False):
    own = table[table["cluster"] == number]
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(width="content"):
                text.chips([(f"Cluster {number}: {counted(len(own), 'use')}", colour)])
            senses.ask_for_name(result, found, number)
        text.small(sentences.neighbours(result, found, number))
        if most:
            show_lines(own.head(most))
if any(names.values()):
    text.small("A name belongs to a set of uses. It shows wherever just those uses make a cluster.")
if not senses.keeps_names(result):
    text.small(
        "This result is read-only. Names that you give its clusters are in the downloads, but are "
        "lost when you leave."
    )
with frame.secondary("uses", horizontal=True):
    display.download_csv("Download this word's uses as CSV", lambda: table, f"{result.id}-uses")
    if len(result.words) > 1:
        display.download_csv(
            "Download every word's uses, the others in their suggested clusters",
            lambda: views.every_use(result, found, names),
            f"{result.id}-all-uses",
        )

if variables := result.variables(word):
    with display.widget_row():
        st.header("Where they occur", anchor=False, width="content")
        variable = url.select(
            "Variable", "variable", {one: one for one in variables}, variables[0], 170
        )
    view = views.by_variable(result, found, names, variable)
    text.small(*view.lead)
    page.draw(view.figures[0])
page.finish(EXPLANATION, result, shown=found)
