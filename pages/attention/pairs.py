from core.studies.attention import pairs, sentences
from core.studies.attention.charts.pairs import ROWS, extreme_pairs, top_partners
from pages.widgets import attention, display, text, url

ORDERS = {"residual": "Beyond frequency", "total": "Total"}
LEAST_COUNTS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)
EXPLANATION = """
The first two lists are the chosen word's partners, by attention and by counts. By **total**, the
commonest words lead both; **beyond frequency** ranks by the excess over what the two words'
frequencies predict.

The other two lists cover all pairs. A pair's **ratio** is its share of all the attention divided by
its share of all the counts, so 1 is attention in step with the count.

- The **tick** is the same ratio for an untrained model. It is high for words that tend to stand
  close together, whatever they are. Only the gap between tick and bar is learned.
- Rare pairs give extreme ratios by chance, hence the minimum count.
- Click any bar, or choose a word and a partner, to read the pair in the corpus.
"""

lead = display.heading("Word pairs")
result, _ = attention.choose_result()
words = result.most_frequent(*attention.choose_words(result))
with display.controls():
    word = attention.choose_word(result, "Word", "word")
    partner = attention.choose_word(result, "Partner", "partner")
    head = attention.choose_head(result)[0]
    window = attention.choose_window(result.widest_seen_window)
    with display.more_controls():
        beyond = url.select("Partners by", "order", ORDERS, "residual", 170) == "residual"
        counts = {n: str(n) for n in LEAST_COUNTS}
        least = url.select("Minimum count", "least", counts, pairs.LEAST_COUNT, 110)

favoured, neglected = pairs.extremes(pairs.pair_table(result, words, head, window), least, ROWS)
with lead:
    text.lead(sentences.pairs(favoured, least))
word = word or pairs.usual_word(result, favoured)
partners = pairs.partners(result, words, result.words.index(word), head, window)
figures = [
    *(top_partners(partners, by, beyond) for by in ("attention", "count")),
    extreme_pairs(favoured, "favoured"),
    extreme_pairs(neglected, "neglected"),
]
with display.side_by_side():
    for figure in figures:
        display.show(figure, attention.follow)
if partner is None and len(partners):
    partner = partners.nlargest(1, "attention_residual" if beyond else "attention")[
        "partner"
    ].item()
attention.show_concordance(result, [word, partner] if partner else [word], window)
display.footer(EXPLANATION, figures, result.id)
