from dataclasses import asdict

import streamlit as st

from core.errors import LayerscopeError
from core.jobs import control
from core.models.checkpoints import short_name
from core.models.options import DEVICES
from core.progress import duration
from core.studies.attention.plan import estimated_seconds, plan
from core.studies.attention.result import STUDY
from core.studies.attention.settings import (
    LIMITS,
    PASSAGE,
    PRESETS,
    SAMPLE,
    TOP,
    Architecture,
    Shortcuts,
)
from core.studies.counted.result import SEEDS, VARIANTS
from core.studies.counted.result import STUDY as COUNTED
from pages.widgets import display, jobs, shortcuts, text
from pages.widgets.corpus_input import Choice, choose_corpus

TRAIN, READ, COUNT = "Train a miniature GPT", "Read a pretrained model", "Test counted attention"


def number(label: str, name: str, default: int) -> int:
    return st.number_input(label, *LIMITS[name], default, width=135)


def offer_reading(chosen: Choice | None) -> None:
    model = st.text_input("Hugging Face name, or a folder", "openai-community/gpt2")
    with st.expander("Settings"), display.controls():
        settings = {
            "sample": number("Tokens to read", "sample", SAMPLE),
            "window": number("Passage length", "window", PASSAGE),
            "top": number("Words compared", "top", TOP),
            "device": st.selectbox("Device", DEVICES, width=135),
        }
    if st.button("Start", type="primary", disabled=not chosen) and chosen:
        model = model.strip().strip('"')
        title = f"{chosen[1].name}, read by {short_name(model)}"
        control.start(STUDY, title, {**chosen[0], "model": model, **settings})


def offer_training(chosen: Choice | None, counted: bool) -> None:
    choice, models = st.container(), len(SEEDS) * len(VARIANTS) if counted else 1
    with st.expander("Settings"), display.controls():
        usual = asdict(Architecture())
        sizes = {name: number(name.capitalize(), name, value) for name, value in usual.items()}
        if not counted:
            sizes |= {
                "top": number("Words compared", "top", TOP),
                "seed": number("Seed", "seed", 0),
            }
        steps = st.number_input("Steps", *LIMITS["steps"], None, placeholder="Preset's", width=135)
        quicker = Shortcuts(shortcuts.softmax(), shortcuts.precision())
        device = st.selectbox("Device", DEVICES, width=135)
    try:
        shape = Architecture(**{name: sizes[name] for name in usual})
        top = sizes.get("top", TOP)
        plans = (
            {p: plan(chosen[1], shape, quicker, p, steps, top, 0) for p in PRESETS}
            if chosen
            else {}
        )
    except LayerscopeError as error:
        text.callout(str(error), "error")
        plans = {}
    if plans:
        captions = [
            f"{run.steps:,} steps, about {duration(models * estimated_seconds(run))} on this CPU"
            for run in plans.values()
        ]
        preset = choice.radio(
            "Training",
            PRESETS,
            format_func=str.capitalize,
            captions=captions,
            horizontal=True,
            key="preset",
        )
    if st.button("Start", type="primary", disabled=not plans) and chosen and plans:
        title = (
            f"{'Counted attention on ' * counted}{chosen[1].name}, {plans[preset].steps:,} steps"
        )
        arguments = {
            **chosen[0],
            **sizes,
            **asdict(quicker),
            "steps": plans[preset].steps,
            "device": device,
        }
        control.start(COUNTED if counted else STUDY, title, arguments)


with display.heading("New analysis"):
    text.lead("Choose a corpus, and a model whose attention is set against its counts.")
form, side = st.columns([3, 2], gap="large")
with form:
    corpus = choose_corpus()
    task = st.segmented_control("Model", (TRAIN, READ, COUNT), default=TRAIN, required=True)
    if task == READ:
        offer_reading(corpus)
    else:
        offer_training(corpus, task == COUNT)
with side:
    jobs.panel(STUDY)
