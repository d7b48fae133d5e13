import streamlit as st

from core.measures.correspondence import AXES, MOST_OUTLIERS, OUTLIER_DISTANCE
from core.studies.attention import paired_maps, sentences
from core.studies.attention.charts import correspondence
from pages.widgets import attention, display, frame, text, url

EXPLANATION = """
Correspondence analysis places words near each other when they have similar partners. On the left,
partners are weighed by the model's **attention**; on the right, by plain **counts** within the
window. The right-hand map is turned, and if need be mirrored, to fit the left. A word has the
colour of its quarter of the left-hand map, so mixed colours on the right show where they differ.
In a CoNLL-U corpus it has instead the colour and shape of its commonest part of speech.

- **Scroll to zoom**, drag to move, and double-click to reset. The words that contribute most are
  named first, and more names appear as you zoom. Click a word to read it in the corpus.
- **Contribution** is a word's share in making these two axes. **cos2** is how much of the word
  they show: with a low cos2, its place here means little.
- The **agreement** is the Procrustes correlation of the two planes. An untrained model spreads its
  attention evenly, which is just another way of counting, so its figure is the control.
"""
RULE = (
    f"They lie over {OUTLIER_DISTANCE} standard deviations out along axis 1 or 2 of either map. "
    f"The rule is repeated on the redrawn maps, for at most {MOST_OUTLIERS} words."
)
cached = st.cache_data(max_entries=64, show_spinner=False, hash_funcs=attention.BY_ID)

lead = display.heading("Correspondence map")
result, _ = attention.choose_result()
words = result.most_frequent(*attention.choose_words(result))
with display.controls():
    head, heads = attention.choose_head(result)
    window = attention.choose_window(result.closest_window)
    word = attention.choose_word(result, "Find a word", "word")
    suggested = [
        result.words[at]
        for at in cached(paired_maps.suggested_outliers)(result, words, head, window)
    ]
    names = {result.words[at]: result.words[at] for at in words}
    with display.more_controls():
        axes = url.axes(AXES)
        excluded = url.several("Excluded words", "without", names, suggested, 385)

kept = [at for at in words if result.words[at] not in excluded]
maps = cached(paired_maps.atlas)(result, kept, head, window, axes)
with lead:
    text.lead(sentences.maps(maps))
figures = [correspondence.attention_map(maps, heads, word), correspondence.counts_map(maps, word)]
with display.side_by_side():
    for figure in figures:
        display.show(figure, attention.follow)
if word is not None:
    if word not in maps.attention.points["word"].tolist():
        text.callout(f"“{word}” is not among the words now on the map.", "info")
    attention.show_concordance(result, [word], window)
with frame.secondary("outliers"), display.controls():
    text.small(
        f"Suggested outliers: {'  '.join(f'“{w}”' for w in suggested) or 'none'}. {RULE}",
        *([f"Left out, having no partner here: {' '.join(maps.dropped)}"] if maps.dropped else []),
    )
    if set(excluded) != set(suggested):
        st.button("Exclude just the suggested", on_click=url.write, args=("without", None))
figures.append(correspondence.scree(maps))
with display.side_by_side():
    display.show(figures[-1])
    st.dataframe(
        maps.attention.points.sort_values("contribution", ascending=False),
        hide_index=True,
        height=270,
        width=500,
        column_config={
            "contribution": st.column_config.NumberColumn(format="percent"),
            **{name: st.column_config.NumberColumn(format="%.3f") for name in ("x", "y", "cos2")},
        },
        alt="Contributions and cos2 on the attention map",
    )
display.footer(EXPLANATION, figures, result.id)
