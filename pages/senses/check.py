import streamlit as st

from core.studies.senses import agreement, views
from pages.widgets.page import display, text, url
from pages.widgets.studies import senses

EXPLANATION = """
People have tagged SemCor's words with WordNet's senses. We take every noun that has two or more
broad senses (WordNet's lexicographer classes) of at least 15 uses each, and up to 25 uses of each
sense. The uses are clustered as any other word's are, without the tags.

The **adjusted Rand index** is 1 if the clusters are the senses, and 0 if they are unrelated.
Grouping by **word form** puts singulars in one group and plurals in another, with no model.

Here the senses have about equal shares. In your corpus a rare sense is harder to find.
"""

page = display.Page("Against tagged senses")
result = senses.choose_result(senses.WITH_TAGS)
layer = url.slider("Layer", "layer", result.layers, result.facts["layer"], 240)
view, table = views.against_tags(result, layer), agreement.by_word(result)
page.lead(*view.lead)
with display.side_by_side():
    page.draw(view.figures[0], url.follow)
    own = table[table["layer"] == layer].sort_values("agreement", ascending=False)
    names = {"agreement": "Score", "form": "By word form"}
    columns = {
        key: st.column_config.NumberColumn(name, format="%.2f") for key, name in names.items()
    }
    st.dataframe(
        own[["word", *names, "clear"]],
        hide_index=True,
        width=420,
        height=400,
        column_config=columns | {"word": "Noun", "clear": "Well separated"},
    )
text.small(*view.notes)
page.finish(EXPLANATION, result, shown=layer)
