from typing import Any

import streamlit as st

from core.progress import duration, silent
from core.studies.depth.cells import NORMS, grid
from core.studies.depth.plan import make_plan
from core.studies.depth.running import estimates
from core.studies.depth.running.storing import reusable
from core.studies.depth.settings import QUICK_CELLS, SERIES, DepthSettings
from core.wording import counted
from pages.widgets import results
from pages.widgets.inputs import forms, parallel_input, problems, settings, starting
from pages.widgets.page import display, text
from pages.widgets.studies import depth

SIZES = {
    "quick": ("Tiny", "A demonstration, in minutes"),
    "cpu": ("Small", "For a CPU, in hours"),
    "paper": ("Full size", "As Li and Luo, for a GPU"),
}


def choose_models(preset: str) -> dict[str, Any]:
    usual = ", ".join(QUICK_CELLS).replace("x", "+") if preset == "quick" else ""
    with display.widget_row():
        label = "Models to train, as encoder + decoder layers"
        about = "3+1 has 3 encoder layers and 1 decoder layer."
        cells = st.text_input(label, usual, help=about, width=340, **forms.typed("cells", usual))
        about = "Train each model several times, to tell a real difference from luck."
        seeds = st.selectbox("Seeds", range(1, 11), help=about, width=130, **forms.kept("seeds"))
    problems.place_for(cells="")
    with forms.more() if preset == "quick" else st.container():
        experiments = st.multiselect(
            "Add whole series of models, as in Li and Luo's experiments",
            SERIES,
            [] if preset == "quick" else list(SERIES),
            SERIES.__getitem__,
            **forms.kept("experiments", preset == "quick"),
        )
    with forms.more():
        norms = st.pills(
            "Layer normalisation",
            NORMS,
            selection_mode="multi",
            default=["post"],
            format_func="{}-norm".format,
            **forms.kept("norms"),
        )
    if not (cells.strip(" ,") or experiments):
        problems.need("name some models")
    if not norms:
        problems.need("choose a layer normalisation, under More settings")
    return {"cells": cells, "experiments": experiments, "norms": norms, "seeds": range(seeds)}


def offer_ablation() -> None:
    sweeps = {stored.id: stored for stored in results.in_order(results.scan()[0], "depth")}
    with st.expander("Or measure the layers of a trained model"):
        names = results.titles(list(sweeps.values()))
        if sweep := st.selectbox("Sweep", names, format_func=names.__getitem__):
            depth.offer_ablation(sweeps[sweep])


form, side = starting.layout(
    "Split layers between encoder and decoder",
    "Bring parallel text. A translation model is trained for each split, and the best is named.",
    "depth",
    "inside",
)
with form:
    data, pairs, read = "", list[str](), None
    if source := parallel_input.choose_data():
        label = "More language pairs, such as en-fr, en-de"
        others = forms.more().text_input(label, **forms.typed("pairs", source[0]))
        data, pairs = source[0], [source[1], *filter(None, map(str.strip, others.split(",")))]
        read = problems.checked(lambda: parallel_input.preview(data, pairs))
    preset = st.radio(
        "Size of the models",
        SIZES,
        format_func=lambda preset: SIZES[preset][0],
        captions=[caption for _, caption in SIZES.values()],
        horizontal=True,
        **forms.kept("preset"),
    )
    chosen = choose_models(preset)
    names = ("steps", "beam", "batch_tokens", "precision", "device", "scheduler")
    chosen |= settings.ask(DepthSettings, *names)

    def plan(read: tuple[Any, dict[str, Any]]) -> starting.Planned:
        texts, choices = read
        asked = DepthSettings(data, preset=preset, pairs=pairs, **choices, **chosen)
        with problems.about("cells"):
            cells = grid(asked.cells, asked.experiments, pairs, asked.norms, asked.seeds)
        is_read = {cell.pair for cell in cells} <= set(texts)
        planned = make_plan(asked, silent, texts if is_read else None)
        new = set(cells) - set(reusable(planned, with_outputs=False))
        text.lead(
            f"{counted(len(cells), 'model')}, with {len(new)} still to train. That takes about "
            f"{duration(estimates.seconds(planned, new))} on this CPU."
        )
        return asked.title(planned.subject(preset)), asked

    starting.offer(read, plan)
with side:
    offer_ablation()
