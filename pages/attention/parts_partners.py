from core.studies.attention import part_views
from core.studies.attention.shown import Shown
from pages.widgets.page import display, url
from pages.widgets.studies import attention, concordance

EXPLANATION = """
A word's **collocates** are the words that go with it. A dot is one collocate's share of all the
attention, or all the co-occurrence, between this word and the other words compared, in one
sub-corpus. One model and one vocabulary serve every sub-corpus.

- The **tick** is the collocate's share in the whole corpus. The **grey band** reaches two standard
  deviations either way, over all shuffles of whole documents between the sub-corpora. A blue dot is
  outside it.
- The collocates shown are the highest of hundreds, so some are blue by chance, rare ones above all.
  The sentence at the top tests all the word's collocates at once.
- **Furthest above frequency** ranks by the excess over what the two words' frequencies in the
  sub-corpus predict. A common collocate can have a large share, and still come last.
- Click a dot to read the pair in that sub-corpus.
"""

page = display.Page("Collocates in each sub-corpus")
result, parts = attention.choose_divided()
choice = attention.choose_words(result)
words = attention.compared_words(result, choice)
with display.widget_row():
    word = attention.choose_word(result.words, "Word", "word")
    order = "residual"
    if parts.partition.can_test:
        order = url.select("Collocates", "order", part_views.ORDERS, order, 260)
    shown = parts.names
    if len(shown) > part_views.SIDE_BY_SIDE:
        names = {name: name for name in shown}
        first = shown[: part_views.SIDE_BY_SIDE]
        shown = url.several("Sub-corpora", "shown", names, first, 520) or first
at = result.words.index(word) if word else part_views.default_word(parts, words)
view = part_views.partners(parts, words, at, list(map(parts.names.index, shown)), order)
page.show(view, attention.follow)
counted = view.figures[-1].table
part = url.one("part", shown, shown[0])
usual = next(iter(counted["partner"][counted["part"] == part]), None)
if partner := url.one("partner", result.words, usual):
    concordance.show(result, [result.words[at], partner], result.settings.span, part)
page.finish(EXPLANATION, result, str(choice), shown=Shown("parts-partners", choice, words))
