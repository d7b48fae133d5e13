import streamlit as st

from core.studies.depth.cells import EXPERIMENTS, NORMS
from core.studies.depth.recipes import PRESETS
from core.studies.depth.settings import QUICK_CELLS, DepthSettings
from pages.widgets import results
from pages.widgets.inputs import forms, parallel_input, settings, starting
from pages.widgets.inputs.sources import showing_errors
from pages.widgets.page import display, text
from pages.widgets.studies import depth

SIZES = {
    "quick": "A demonstration, in minutes",
    "cpu": "Small models, for a CPU",
    "paper": "Full size, for a GPU",
}


def offer_ablation() -> None:
    sweeps = {stored.id: stored for stored in results.in_order(results.scan()[0], "depth")}
    with st.expander("Layer ablation of a trained model"):
        names = results.titles(list(sweeps.values()))
        if sweep := st.selectbox("Sweep", names, format_func=names.__getitem__):
            depth.offer_ablation(sweeps[sweep])


form, side = starting.layout(
    "New sweep",
    "Choose parallel text and a grid of depths. A model is trained for each.",
    "depth",
)
with form:
    data, usual_pairs = parallel_input.choose_data()
    preset = st.radio(
        "Preset",
        PRESETS,
        captions=[SIZES[p] for p in PRESETS],
        horizontal=True,
        **forms.kept("preset"),
    )
    with display.widget_row():
        written = ",".join(usual_pairs if preset == "paper" else usual_pairs[:1])
        pairs = st.text_input(
            "Language pairs",
            written,
            placeholder="de-en",
            width=170,
            **forms.kept("pairs", written),
        )
        usual_cells = ",".join(QUICK_CELLS) if preset == "quick" else ""
        cells = st.text_input(
            "Models (encoder x decoder)", usual_cells, width=200, **forms.kept("cells", usual_cells)
        )
        seeds = st.number_input("Seeds", 1, 10, width=130, **forms.kept("seeds"))
        experiments = st.pills(
            "Li and Luo's experiments",
            EXPERIMENTS,
            selection_mode="multi",
            default=[] if preset == "quick" else list(EXPERIMENTS),
            help="  \n".join(f"{number}: {name}" for number, (name, _) in EXPERIMENTS.items()),
            **forms.kept("experiments", preset == "quick"),
        )
        norms = st.pills(
            "Norms", NORMS, selection_mode="multi", default=["post"], **forms.kept("norms")
        )
    names = ("steps", "beam", "batch_tokens", "precision", "device", "scheduler")
    chosen = settings.ask(DepthSettings, *names)
    chosen |= {"preset": preset, "pairs": pairs}
    chosen |= {"cells": cells, "experiments": experiments, "norms": norms, "seeds": range(seeds)}
    ready = None
    if data and pairs.strip(" ,"):
        named = data
        ready = showing_errors(lambda: parallel_input.preview(DepthSettings(named, **chosen)))
    elif data:
        text.small("Name the language pair, as in de-en.")
    starting.offer_planned(ready)
with side:
    text.small("A sweep can be read on the other Depth screens while it runs.")
    offer_ablation()
