from typing import Any

import streamlit as st

from core.measures.correspondence import AXES, MAX_OUTLIERS, OUTLIER_DISTANCE
from core.studies.attention import views
from core.studies.attention.analysis import paired_maps
from core.studies.attention.shown import Shown
from pages.widgets.page import display, frame, text, url
from pages.widgets.studies import attention, concordance

EXPLANATION = """
Correspondence analysis places words near each other when they go with the same words, their
**collocates**. An axis's **inertia** is its share of all the differences between words. On the
left, collocates are weighed by the model's **attention**; on the right, by **counts** within the
window. The right-hand map is rotated, and if need be mirrored, to fit the left. A word has the
colour of its quarter of the left-hand map, so mixed colours on the right show where they differ.
In a tagged corpus it has instead the colour and shape of its commonest part of speech, and each map
is scored by how many of a word's 10 nearest neighbours share it.

- With a mouse, **scroll to zoom**, drag to move, and double-click to reset. The words that
  contribute most are named first, and more names appear as you zoom. Click a word to read it in
  the corpus.
- **Contribution** is a word's share in making these two axes. **cos²** is how much of the word
  they show: with a low cos², its place here means little.
- The maps' **similarity** is Procrustes r: 1 for the same shape. An untrained model spreads its
  attention evenly, which is just another way of counting, so its r is the baseline.
"""
RULE = f"""- A word is **excluded by default** if it lies over {OUTLIER_DISTANCE} standard
  deviations out on axis 1 or 2 of a map. The maps are then drawn again and the rule is repeated,
  for at most {MAX_OUTLIERS} words.
"""
COLUMNS: dict[str, Any] = {
    "word": "Word",
    "tag": "Part of speech",
    "frequency": "Frequency",
    "x": st.column_config.NumberColumn("Across", format="%.3f"),
    "y": st.column_config.NumberColumn("Up", format="%.3f"),
    "contribution": st.column_config.NumberColumn("Contribution", format="percent"),
    "cos2": st.column_config.NumberColumn("cos²", format="%.3f"),
}

page = display.Page("Correspondence map")
result, _ = attention.choose_result()
choice = attention.choose_words(result)
words = attention.compared_words(result, choice)
with display.widget_row():
    head = attention.choose_head(result)
    window = attention.choose_window(result.closest_window)
    word = attention.choose_word(result.words, "Find a word", "word")
    outliers = paired_maps.suggested_outliers(result, words, head, window)
    suggested = [result.words[at] for at in outliers]
    with display.optional_widgets():
        axes = url.axes(AXES)
        # Every word is on offer, so that hiding some for a while does not forget their exclusion.
        names = {one: one for one in result.words}
        excluded = url.several("Excluded words", "without", names, suggested, 335)

view = views.maps(result, words, excluded, head, window, axes, word)
*maps, scree = view.figures
page.lead(*view.lead)
page.row(maps, attention.follow)
page.warn(view.warnings)
text.small(*view.notes)
if word is not None:
    if word not in maps[0].table["word"].tolist():
        text.callout(f"“{word}” is not among the words now on the map.", "info")
    concordance.show(result, [word], window)
with frame.secondary("outliers"), display.widget_row():
    if suggested:
        quoted = " ".join(f"“{one}”" for one in suggested)
        text.small(f"Excluded by default, for lying far enough out to distort the map: {quoted}.")
    if set(excluded) != set(suggested):
        st.button("Restore the default exclusions", on_click=url.write, args=("without", None))
with display.side_by_side():
    page.draw(scree)
    st.dataframe(
        maps[0].table.sort_values("contribution", ascending=False),
        hide_index=True,
        height=270,
        width=500,
        column_config=COLUMNS,
        alt="Contributions and cos² on the first map",
    )
shown = Shown("map", choice, words, window, head, excluded)
page.finish(EXPLANATION + RULE, result, str(choice), shown=shown)
