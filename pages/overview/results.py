import pandas as pd
import streamlit as st

from core import environment
from core.gallery.publishing import not_computed
from core.studies.registry import STUDIES
from core.wording import counted
from pages.widgets import managing, results
from pages.widgets.page import display, screens, text, url

SECTIONS = {"all": "All"} | {name: section.title for name, section in screens.SECTIONS.items()}

page = display.Page("Results")
found, problems = results.scan()
own = sum(not stored.in_gallery for stored in found)
whose, owner = ("The host has", "Host") if environment.read_only() else ("You have", "You")
page.lead(
    f"{whose} {counted(own, 'result')}, and the gallery has {len(found) - own} examples. "
    "Choose a row to open or export it."
)
if message := st.session_state.pop(managing.DONE, None):
    text.callout(message, "info")
for problem in problems:
    text.callout(problem, "warning")

listing, side = st.columns([3, 2], gap="medium")
with listing:
    section = url.select("Show", "study", SECTIONS, "all", 260, ["result"])
    shown = [
        stored
        for name in STUDIES
        if section in (screens.first_of(name).section, "all")
        for stored in results.in_order(found, name)
    ]
    shown.sort(key=lambda stored: stored.in_gallery)
    ids = [stored.id for stored in shown]
    chosen = url.one("result", ids, ids[0] if ids else None)
    key = f"listing-{hash((chosen, *ids))}"

    def choose() -> None:
        for row, _ in st.session_state[key]["selection"]["cells"]:
            url.write("result", ids[row])

    table = pd.DataFrame(
        {
            "Result": [("Outdated: " if one.outdated else "") + one.title for one in shown],
            "Question": [SECTIONS[screens.first_of(stored.study).section] for stored in shown],
            "From": ["Gallery" if stored.in_gallery else owner for stored in shown],
            "Date": [stored.manifest["created"][:10] for stored in shown],
        }
    )
    marks = ["background-color: #2b87c833" if one == chosen else "" for one in ids]
    st.dataframe(
        table.style.apply(lambda _: marks),
        hide_index=True,
        height=min(500, 35 * len(ids) + 38),
        column_config={"Result": st.column_config.TextColumn(width=330)},
        key=key,
        on_select=choose,
        selection_mode="single-cell",
    )
    if missing := not_computed():
        text.small(f"Not computed, since the model could not be downloaded: {', '.join(missing)}.")
    if not environment.read_only():
        managing.disk_space()
with side:
    if chosen:
        url.select("Result", "result", results.titles(shown), chosen)
        with st.container(border=True):
            managing.card(shown[ids.index(chosen)])
    if not environment.read_only():
        managing.offer_import()
