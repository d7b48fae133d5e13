from core.measures.correspondence import AXES
from core.studies.attention import part_views
from core.studies.attention.shown import Shown
from pages.widgets.page import display, text, url
from pages.widgets.studies import attention, concordance

EXPLANATION = """
This is the correspondence analysis of the table of words by sub-corpora. Those that use the same
words lie near each other, and a word lies in the direction of the sub-corpora that over-use it.
Words near the centre are used evenly.

- Two sub-corpora have only one axis, so height then shows a word's frequency.
- Any division of a corpus gives a map. The sentence above sets this one's inertia against that of
  199 shuffles of whole documents.
- With a mouse, **scroll to zoom**, drag to move, and double-click to reset. Click a word to read
  it.
"""

page = display.Page("Words and sub-corpora")
result, parts = attention.choose_divided()
choice = attention.choose_words(result)
words, axes = choice.in_parts(parts)[: choice.count], (0, 1)
with display.widget_row():
    word = attention.choose_word(parts.words["word"].tolist(), "Find a word", "word")
    if len(parts.names) > 3:
        axes = url.axes(min(AXES, len(parts.names) - 1))
view = part_views.words_and_parts(parts, words, axes, word)
page.show(view, attention.follow)
if word is not None:
    if word not in view.figures[0].table["word"].tolist():
        text.callout(f"“{word}” is not among the words now on the map.", "info")
    concordance.show(result, [word], 0)
shown = Shown("parts-map", choice, words)
page.finish(EXPLANATION, result, str(choice), shown=shown)
