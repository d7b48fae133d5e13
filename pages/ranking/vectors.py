from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from core import environment
from core.inputs.items.item_set import MAX_BYTES
from core.store.manifest import command_line
from core.studies.ranking import sentences
from core.studies.ranking.embedding import ROLES, read_table
from core.studies.ranking.result import RankingResult
from core.studies.takeaways import require_vector_file
from pages.widgets import jobs, takeaways
from pages.widgets.inputs import columns, forms, item_input, problems
from pages.widgets.page import display, text
from pages.widgets.studies import ranking

EXPLANATION = """
The vectors are a NumPy file with one row for each row of the table, in the same order. Compare them
by their dot product.

- For a search, embed the queries and the documents separately, since a model may have a different
  prompt for each.
- A row that is empty or cannot be read holds NaN, and the job's log says why.
- To make vectors without Layerscope, save the model under *Best embedding*.
"""
RANKED, UPLOAD = "The table that was ranked", "Another table"


def ask_for_table(result: RankingResult, role: str | None) -> dict[str, Any] | None:
    """The arguments that name the table to embed; None until it can be read."""
    rows = st.segmented_control(
        "Rows", (RANKED, UPLOAD), default=RANKED, required=True, **forms.kept("rows")
    )
    is_here = all(Path(path).is_file() for path in result.stored.sources)
    if rows == RANKED and not (is_here and result.task == "labels"):
        text.small(
            "These are the texts that the result holds, in the order of its exported tables."
        )
        return {"table": result.id}
    if rows == RANKED:
        settings = result.repeat_settings
        return {
            "table": str(result.settings.words),
            "encoding": getattr(settings, "encoding", None),
        }
    if not (paths := forms.ask_for_files(f"A table of {result.unit}s", max_bytes=MAX_BYTES)):
        return None
    path = str(paths[0])
    read, layouts = partial(read_table, result, path, role=role), item_input.LAYOUTS[result.unit]
    if not (
        found := columns.read_choosing(read, lambda one: columns.Offer(one.headings), layouts, path)
    ):
        return None
    item_input.preview(found[0])
    if found[0].skipped:
        text.small("A skipped row keeps its place in the file, as a row of NaN.")
    return {"table": path, **found[1]}


def offer_vectors(result: RankingResult, choice: int) -> None:
    role = None
    if result.task == "retrieval":
        role = st.radio("Each text is a", ROLES[::-1], horizontal=True, **forms.kept("role"))
    table = problems.checked(partial(ask_for_table, result, role))
    named = table["table"] if table else result.id
    name = Path(result.manifest["input"]["name"] if named == result.id else named).stem
    usual = takeaways.unused_path(f"{name}-vectors", ".npy")
    to = takeaways.ask_for_destination("A new file for the vectors", usual)
    problems.checked(lambda: require_vector_file(to))
    if st.button("Embed", type="primary", disabled=not table or bool(problems.found())) and table:
        title = f"Vectors of {name}"
        jobs.start_action(result, "embed", title, choice=choice, to=str(to), role=role, **table)


page = display.Page("Get the vectors")
result = ranking.choose_result()
choice = ranking.choose_candidate(result)
page.lead(sentences.takeaway(result, choice))
text.small(sentences.makeup(result, choice))
ranking.require_details(result, choice)
form, side = st.columns([3, 2], gap="large")
with form:
    if environment.read_only():
        text.small("This site is read-only. On your own machine, run:")
    else:
        offer_vectors(result, choice)
        text.small("The same from the command line, for a table called new.csv:")
    chosen = ["--choice", str(choice)] if choice > 1 else []
    role = ["--role", "document"] if result.task == "retrieval" else []
    command = ["embed", result.id, "new.csv", "--to", "vectors.npy", *chosen, *role]
    st.code(command_line(command), language=None, wrap_lines=True)
if not environment.read_only():
    with side:
        jobs.panel(jobs.works_on(result, "embed"))
page.finish(EXPLANATION, result)
