from core.export.spreadsheet import to_csv
from core.studies.attention import part_views
from pages.widgets import attention, concordance, display, frame

EXPLANATION = """
A word's **specificity** in a part says how surprising its count is, if words were dealt to the
parts at random. At 2, so high a count has a probability of 1 in 100; at 3, of 1 in 1,000. A
negative score marks a word that the part avoids. This is Lafon's score, as in TXM.

- Words are not dealt at random: a name fills one document and no other. So the **grey band** shows
  what 95% of shuffles of **whole documents** would give. A black dot within it, however high, may
  come from a few documents. A blue dot belongs to the part.
- One word in 20 leaves its band by chance, and the words shown are the highest of thousands.
- Click a dot to read the word in that part.
"""

page = display.Page("Specificities")
result, parts = attention.choose_divided()
choice = attention.choose_words(result, with_count=False)
words = choice.in_parts(result, parts)
with display.widget_row():
    part = attention.choose_part(parts)
    word = attention.choose_word(parts.words["word"].tolist(), "Find a word", "word")
view = part_views.specificities(parts, words, part, word)
page.show(view, attention.follow)
concordance.show(result, [view.figures[-1].table["word"].iloc[0]], 0, parts.names[part])
with frame.secondary("specificities"):
    display.download(
        f"Download this part's {len(words):,} specificities as CSV",
        lambda: to_csv(
            parts.specificities(part).iloc[list(words)].sort_values("specificity", ascending=False)
        ),
        f"{result.id}-specificities-{part + 1}.csv",
        "text/csv",
    )
page.finish(EXPLANATION, result, str(choice))
