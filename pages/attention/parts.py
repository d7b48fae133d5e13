from core.studies.attention import part_views
from core.studies.attention.shown import Shown
from pages.widgets.page import display, frame, url
from pages.widgets.studies import attention, concordance

EXPLANATION = """
A word's **specificity** in a sub-corpus says how surprising its count is, if words were dealt to
the sub-corpora at random. At 2, so high a count has a probability of 1 in 100; at 3, of 1 in 1,000.
A negative score means that the sub-corpus avoids the word. This is Lafon's score, as in TXM.

- Words are not dealt at random: a name fills one document and no other. So a word is
  **significant**, in blue, only if the sub-corpus's documents use it more, or less, than the others
  do, by Wilcoxon's rank-sum test. A hollow dot, however high, may come from a few documents.
- The **false discovery rate** is held at 5%: of all the blue dots, about one in 20 at most is
  chance. With few documents, the test can find little, so a hollow dot may still be a difference.
- **9/10**, on the right, means that the word is in 9 of the sub-corpus's 10 documents. Copies of a
  document count as one.
- Click a dot to read the word in that sub-corpus.
"""

page = display.Page("Specificities")
result, parts = attention.choose_divided()
choice = attention.choose_words(result, with_count=False)
words = choice.in_parts(parts)
with display.widget_row():
    part = attention.choose_part(parts)
    word = attention.choose_word(parts.words["word"].tolist(), "Find a word", "word")
    is_tested = bool(parts.has_test[part].any())
    marked_only = is_tested and url.toggle("Significant only", "marked", False)
view = part_views.specificities(parts, words, part, word, marked_only)
page.show(view, attention.follow)
concordance.show(result, [view.figures[-1].table["word"].iloc[0]], 0, parts.names[part])
with frame.secondary("specificities"):
    display.download_csv(
        f"Download this sub-corpus's {len(words):,} specificities as CSV",
        lambda: (
            parts.specificities(part).iloc[list(words)].sort_values("specificity", ascending=False)
        ),
        f"{result.id}-specificities-{part + 1}",
    )
page.finish(EXPLANATION, result, str(choice), shown=Shown("parts", choice, words))
