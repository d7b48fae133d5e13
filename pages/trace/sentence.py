from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core import environment
from core.figures.figure import Figure
from core.store.stored import StoredResult
from core.studies.trace import charts, views
from core.studies.trace.result import TraceResult
from core.studies.trace.settings import BLANK, LENSES
from pages.widgets import results
from pages.widgets.inputs.sources import unquoted
from pages.widgets.page import display, text, url
from pages.widgets.studies import trace

EXPLANATION = f"""
Read a column from the top down: it shows what the model would predict there if it stopped at each
layer. The bottom row is its real output. Click a cell to look closer, and a bar to follow its word.

- A **lens** reads a layer through the model's own head. The **logit lens** reads it as it is, which
  misleads in early layers. The **fitted lens** first corrects for what later layers usually do.
- **Faithful** is measured on other text: 100% is the model's own output, and 0% is a **constant
  guess** that ignores the text. A reading that is no better than that guess is grey.
- An answer **settles** at the layer from which it always leads. It has to end at least 5 points
  likelier than under the constant guess.
- A lens shows what can be read from a layer, and not what the model uses. **Skipping** the layer
  shows that. Attention shows where a head looks, and not what it does there.

For a masked model, type {BLANK} in place of a word. A hyphen marks a token that continues a word,
and ◌ part of a character.
"""
CHOICES = ("position", "layer", "id")
TYPED = ("text", "model", "follow")
SECOND = "2"  # Ends the names of the second trace's parameters.
OF_SECOND = [name + SECOND for name in (*CHOICES, *TYPED)]


def typed(result: TraceResult, side: str) -> TraceResult:
    """Ask for a sentence and a model. The boxes start from this result's."""
    if environment.read_only():
        return result
    settings, clears = result.settings, [name + side for name in (*CHOICES, "follow")]
    first = "Second " if side else ""
    with st.container(horizontal=True):
        label = f"{first}sentence".capitalize()
        sentence = url.line(label, f"text{side}", "", "stretch", clears, settings.text)
        label = f"{first}model: a name or a folder".capitalize()
        model = url.line(label, f"model{side}", "", 280, clears, str(settings.model))
    word = st.query_params.get(f"follow{side}", "").strip()
    return trace.varied(result, sentence, unquoted(model), word)


def second_trace(first: TraceResult, stored: Sequence[StoredResult]) -> TraceResult | None:
    options = {"": "Nothing"}
    if not environment.read_only():
        options["typed"] = "Another sentence or model"
    chosen = url.select("Beside it", "beside", options | results.titles(stored), "", 250, OF_SECOND)
    known = next((one for one in stored if one.id == chosen), None)
    return results.opened(known, TraceResult) if known else first if chosen else None


def pick(side: str, mark: dict[str, Any]) -> None:
    """A word belongs to its position."""
    moved = str(mark.get("position")) != st.query_params.get(f"position{side}")
    forget = {f"id{side}": None} if "position" in mark and moved else {}
    url.update(forget | {name + side: int(value) for name, value in mark.items()})


def keep(traces: dict[str, TraceResult]) -> None:
    ids = dict(zip(("result", "beside"), map(trace.keep, traces.values()), strict=False))
    url.update(dict.fromkeys(name + side for name in TYPED for side in traces) | ids)


def draw(result: TraceResult, side: str, figures: Sequence[Figure]) -> None:
    """The second trace's figures say that they are, in their names and captions."""
    if side:
        about = f"This is the second trace: “{result.settings.text}” in {result.model_name}."
        figures = [
            replace(
                one, name=f"second-{one.name}", description=f"{one.description} (second)"
            ).captioned(about)
            for one in figures
        ]
    page.row(figures, partial(pick, side))


def position_in(result: TraceResult, side: str) -> int:
    """Two models on one sentence show the same token, until another is chosen in the second."""
    usual = result.main_position
    if side and result.tokens["text"].equals(traces[""].tokens["text"]):
        usual = position_in(traces[""], "")
    return url.one(f"position{side}", result.positions, usual)


def show(result: TraceResult, side: str, width: int) -> None:
    position = position_in(result, side)
    layer = url.one(
        f"layer{side}", range(1, result.depth + 1), views.layer_for(result, lens, position)
    )
    view = views.predictions(result, lens, position, layer, width)
    leads.extend(view.lead)
    draw(result, side, view.figures)
    page.warn(view.warnings)
    with display.widget_row():
        tokens = {
            at: f"{number}. {result.tokens['label'][at]}"
            for number, at in enumerate(result.positions, 1)
        }
        url.select("Token", f"position{side}", tokens, position, 150, [f"id{side}"])
        url.select(
            "Layer", f"layer{side}", {n: str(n) for n in range(1, result.depth + 1)}, layer, 90
        )
        last = result.reading(lens).query("position == @position and layer == @result.depth")
        words = dict(zip(last["id"].tolist(), last["label"], strict=True))
        word = url.select("Follow", f"id{side}", words, views.word_for(result, position), 160)
        if not environment.read_only() and "classifier" not in result.kind:
            url.line("Or any other word", f"follow{side}", "", 160, [f"id{side}"])
    view = views.one_token(result, lens, position, layer, word)
    text.small(*view.notes)
    draw(result, side, view.figures)


page, leads = display.Page("Follow a sentence"), list[str]()
example, stored = results.choose("trace", TraceResult, [*CHOICES, *TYPED, *OF_SECOND, "beside"])
traces = {"": typed(example, "")}
second_boxes = st.container()
with display.widget_row():
    lens = url.segments("Lens", "lens", LENSES, default=example.settings.lens)
    with display.optional_widgets():
        if second := second_trace(traces[""], stored):
            with second_boxes:
                traces[SECOND] = typed(second, SECOND)
        if not {one.id for one in traces.values()} <= {one.id for one in stored}:
            st.button("Keep as a result", on_click=keep, args=(traces,))
for (side, result), column in zip(traces.items(), st.columns(len(traces)), strict=True):
    with column:
        show(result, side, charts.NARROW if second else charts.WIDE)
page.lead(*leads)
page.finish(EXPLANATION, traces[""])
