from dataclasses import asdict

import streamlit as st

from core.jobs import control
from core.models.options import DEVICES
from core.store.results import scan
from core.studies.ablation.result import STUDY as INSIDE
from core.studies.depth.cells import EXPERIMENTS, NORMS, items
from core.studies.depth.recipes import BATCH_TOKENS, PRESETS
from core.studies.depth.result import STUDY, DepthResult
from core.studies.depth.settings import QUICK_CELLS, Request
from pages.widgets import display, jobs, parallel_input, results, shortcuts, text

SIZES = {
    "quick": "A demonstration, in minutes",
    "cpu": "Small models, for a CPU",
    "paper": "Full size, for a GPU",
}


def offer_looking_inside() -> None:
    sweeps = {stored.id: stored for stored in results.in_order(scan()[0], STUDY)}
    with st.expander("Look inside a trained cell"):
        names = results.titles(list(sweeps.values()))
        sweep = st.selectbox("Sweep", names, format_func=names.__getitem__)
        cell = st.selectbox("Cell", DepthResult(sweeps[sweep]).trained if sweep else (), index=None)
        text.small("A cell whose weights are not on this machine is trained again.")
        if st.button("Look inside", disabled=not cell):
            control.start(INSIDE, f"Inside {cell}", {"sweep": sweep, "cell": str(cell)})
            st.rerun()


with display.heading("New sweep"):
    text.lead("Choose parallel text and a grid of depths. A model is trained for each cell.")

form, side = st.columns([3, 2], gap="large")
with form:
    data, usual_pairs = parallel_input.choose_data()
    preset = st.radio("Preset", PRESETS, captions=[SIZES[p] for p in PRESETS], horizontal=True)
    with display.controls():
        written = ",".join(usual_pairs if preset == "paper" else usual_pairs[:1])
        pairs = st.text_input("Language pairs", written, placeholder="de-en", width=170)
        cells = st.text_input(
            "Cells (encoder x decoder)", ",".join(QUICK_CELLS) * (preset == "quick"), width=200
        )
        seeds = st.number_input("Seeds", 1, 10, width=130)
        experiments = st.pills(
            "The paper's experiments",
            EXPERIMENTS,
            selection_mode="multi",
            default=[] if preset == "quick" else list(EXPERIMENTS),
            help="  \n".join(f"{number}: {name}" for number, (name, _) in EXPERIMENTS.items()),
        )
        norms = st.pills("Norms", NORMS, selection_mode="multi", default=["post"])
    with st.expander("Settings"), display.controls():
        steps = st.number_input("Steps", 1, 10**7, None, placeholder="Preset's", width=135)
        beam = st.number_input("Beam", 1, 20, width=135)
        batch_tokens = st.number_input(
            "Tokens a batch",
            *BATCH_TOKENS,
            None,
            placeholder="Preset's",
            help="In place of a number of sentences. It suits a GPU, and changes the scores.",
            width=135,
        )
        precision = shortcuts.precision()
        machine = {
            "device": st.selectbox("Device", DEVICES, width=135),
            "scheduler": st.text_input(
                "Dask scheduler", placeholder="tcp://127.0.0.1:8786"
            ).strip(),
        }
    request = Request(
        preset,
        items(pairs),
        items(cells),
        items(experiments),
        items(norms),
        items(range(seeds)),
        steps,
        beam,
        precision=precision,
        batch_tokens=batch_tokens,
    )
    ready = parallel_input.preview(data, request) if data else None
    if st.button("Start", type="primary", disabled=not ready) and ready:
        control.start(STUDY, ready[0], {"data": data, **asdict(ready[1]), **machine})
with side:
    jobs.panel(STUDY)
    text.small("A sweep can be read on the other Depth screens while it runs.")
    offer_looking_inside()
