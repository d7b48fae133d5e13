import math

from core.inputs.corpora.search import find, of_type
from core.studies.attention.counts.division import usable_variables, values_of
from core.studies.concordance import ORDERS, in_order, occurrences
from pages.widgets.page import display, frame, text, url
from pages.widgets.studies import attention, concordance

EXPLANATION = """
Type any word or phrase as it is written, in any case: `don't`, `#tag`, `50%`. `*` stands for any
letters, so `lov*` finds *love* and *lover*. Accents can be left out. In a lemmatised corpus, a
lemma finds all its forms.

Each line is a slice of the text. Click one to read its passage, with its document and that
document's variables. Sorting goes by the three nearest words, and ignores case and punctuation.
"""
LINES = 50

page = display.Page("Concordance")
result, _ = attention.choose_result()
if (corpus := result.corpus()) is None:
    page.lead("Search the corpus for any word, or for two words near each other.")
    concordance.offer_text(result, "your words")
    page.finish(EXPLANATION, result)
    raise frame.NothingMoreToShow

usual = result.words[next(iter(result.most_frequent(1, punctuation=False)), 0)]
variables = {name: name for name in usable_variables(corpus) if name not in corpus.varying}
with display.widget_row():
    words = [url.line("Word or phrase", "word", usual, 150, ["page", "exactly"]) or usual]
    words += filter(None, [url.line("Near", "partner", "another word", 130, ["page", "exactly"])])
    window, variable, part = result.settings.span, "", ""
    if len(words) > 1:
        window = attention.choose_window(window)
    if variables:
        first = result.settings.by if result.settings.by in variables else next(iter(variables))
        variable = url.select("Variable", "variable", variables, first, 140, ["in", "page"])
        values = {"": "All"} | {value: value for value in values_of(corpus, variable)}
        part = url.select("Only in", "in", values, "", 170, ["page"])
    exactly = url.toggle("Exactly as typed", "exactly", False)

here, *there = (
    of_type(corpus, word) if exactly and word in corpus.types else find(corpus, word[:200], exactly)
    for word in words
)
found = occurrences(corpus, here, there[0] if there else None, window)
everywhere = len(found)
if part:
    found = concordance.within(corpus, found, variable, part)
of_all = f", of {everywhere:,} in the corpus" if part else ""
page.lead(f"{concordance.describe(words, window, part, len(found))}{of_all}.")
if len(found):
    with display.widget_row():
        first_line = LINES * (url.number("Page", "page", math.ceil(len(found) / LINES)) - 1)
        order = url.segments("Sort by", "sort", ORDERS, ["page"])
        found = in_order(corpus, found, order)
        concordance.offer_download(corpus, found, result.id)
    concordance.draw(corpus, found[first_line : first_line + LINES])
else:
    advice = "Try another spelling, or end the word with * to find all its endings."
    text.small("Turn off “Exactly as typed” to ignore case and accents." if exactly else advice)
page.finish(EXPLANATION, result)
