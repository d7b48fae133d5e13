import pandas as pd
import streamlit as st

from core.studies.ranking import cases, sentences
from core.studies.ranking.result import RankingResult
from pages.widgets.page import display, frame, text, url
from pages.widgets.studies import items, ranking

EXPLANATION = """
Each case is scored twice: by the chosen candidate, and by the same model **unchanged**.
{meaning} A case is **gained** or **lost** if the two differ by five points or more.

- Choose a case to read what each model finds for it.
- What is fitted to your rows, such as a projection, was fitted without the case that it is scoring.
- A case that both get wrong may be labelled wrongly, or have more than one right answer.
"""
OUTCOMES = {"gained": "Gained", "lost": "Lost", "all": "All"}
SHOWN_CHARACTERS = 260


def show_found(result: RankingResult, choice: int, at: int) -> None:
    text.lead(f"By {sentences.name(result, choice)}")
    if result.task == "pairs":
        similarities = result.details(choice)["similarities"]
        share = (similarities < similarities[at]).mean()
        text.small(f"Similarity {similarities[at]:.2f}, which is above {share:.0%} of the pairs.")
        return
    found = cases.found_for(result, choice, at)
    marks = found["is_right"].map({True: "✓ right: ", False: "✗ wrong: "})
    items.show(
        result, found.assign(label=(marks + found["label"]).str.rstrip(": ")), SHOWN_CHARACTERS
    )


def show_case(result: RankingResult, at: int) -> None:
    readable = result.readable_words()
    if result.task == "pairs":
        pair = result.links.iloc[at]
        items.show(result, readable.iloc[[int(pair["first"]) - 1, int(pair["second"]) - 1]])
        share = (result.links["score"] < pair["score"]).mean()
        text.small(
            f"Its given score is {pair['score']:g}, which is above {share:.0%} of the pairs."
        )
    else:
        relevant = [cases.relevant_to(result, at).head(3)] if result.task == "retrieval" else []
        items.show(result, pd.concat([readable.iloc[[at]], *relevant]))
    if "context" not in readable:
        items.offer_text(result, int(readable["row"][at if result.task != "pairs" else 0]))


page = display.Page("Gains and losses")
result = ranking.choose_result()
with display.widget_row():
    choice = ranking.choose_candidate(result)
    stock = result.usual_of(choice)
    outcome = "all" if choice == stock else url.segments("Show", "show", OUTCOMES, ["case"])
    sought = url.line("Find in the texts", "find", "Any part of a text", 220, ["case"])
ranking.require_details(result, choice)
table = cases.table(result, choice)
page.lead(sentences.changes(result, choice, table))
shown = cases.matching(table, sought) if sought else cases.outcomes(table)[outcome]
if sought:
    text.small(f"Found among all the {cases.NOUNS[result.task]}: {len(shown):,}.")
if not shown.empty:
    columns = dict.fromkeys(("score", "unchanged", "change"), ranking.score_column(result))
    st.dataframe(shown, hide_index=True, height=215, column_config=columns)
    names = shown.select_dtypes(exclude="number").iloc[:, 1 if result.task == "labels" else 0]
    has_texts = result.unit != "text" or "context" in result.readable_words()
    options = {
        at + 1: f"Row {shown['row'][at]}" + (f": {name[:90]}" if has_texts else "")
        for at, name in zip(names.index, names, strict=True)
    }
    at = url.select("Read a case", "case", options, next(iter(options)), 720) - 1
    show_case(result, at)
    for column, own in zip(st.columns(2), dict.fromkeys([choice, stock]), strict=False):
        with column:
            show_found(result, own, at)
elif not sought:
    text.small("There are none.")
with frame.secondary("cases"):
    display.download_csv("Download these as CSV", lambda: shown, f"{result.id}-cases-{choice}")
page.finish(EXPLANATION.format(meaning=cases.MEANINGS[result.task]), result)
