from core.studies.attention import views
from core.studies.attention.analysis import pairs
from core.studies.attention.shown import Shown
from pages.widgets.page import display, url
from pages.widgets.studies import attention, concordance

ORDERS = {"residual": "Beyond frequency", "total": "Total"}
MIN_COUNTS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
EXPLANATION = """
The first two lists are the chosen word's **collocates**, the words that go with it, by attention
and by counts. By **total**, the commonest words lead both; **beyond frequency** ranks by the excess
over what the two words' frequencies predict.

The other two lists cover all pairs. A pair's **ratio** is its share of all the attention divided by
its share of all the counts, so 1 means attention proportional to the count.

- The **tick** is the same ratio for an untrained model. It is high for words that tend to stand
  close together, whatever they are. Only the gap between tick and bar is learned.
- Rare pairs give extreme ratios by chance, hence the minimum count.
- With counts only, there is one list of collocates, and one of the pairs furthest above what
  frequency predicts.
- Click any bar, or choose a word and a collocate, to read the pair in the corpus.
"""

page = display.Page("Word pairs")
result, _ = attention.choose_result()
choice = attention.choose_words(result)
words = attention.compared_words(result, choice)
with display.widget_row():
    word = attention.choose_word(result.words, "Word", "word")
    partner = attention.choose_word(result.words, "Collocate", "partner")
    head = attention.choose_head(result)
    window = attention.choose_window(result.widest_seen_window)
    with display.optional_widgets():
        beyond = url.select("Collocates by", "order", ORDERS, "residual", 165) == "residual"
        counts = {n: str(n) for n in MIN_COUNTS}
        least = url.select(
            "Minimum count", "least", counts, pairs.default_least_count(result, words, window), 100
        )

view = views.word_pairs(result, words, head, window, least, beyond, word)
page.show(view, attention.follow)
if not view.warnings:
    by = "attention" if result.has_attention else "count"
    partners = view.figures[0].table
    strongest = partners.iloc[next(iter(pairs.best_partners(partners, by, beyond)), 0)]
    concordance.show(result, [strongest["word"], partner or strongest["partner"]], window)
elif word:
    concordance.show(result, [word], window)
shown = Shown("pairs", choice, words, window, head, least_count=least)
page.finish(EXPLANATION, result, str(choice), shown=shown)
