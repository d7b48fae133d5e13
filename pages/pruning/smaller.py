import streamlit as st

from core import environment
from core.store.manifest import command_line
from core.studies.pruning import views
from core.studies.pruning.result import BLANK, PruningResult
from pages.widgets import jobs, results
from pages.widgets.inputs import forms, sources
from pages.widgets.page import display, frame, text, url

EXPLANATION = """
For each number of layers, three similarity rules and a greedy search each propose which to drop.
The proposal with the lowest loss on the calibration text is the **best found**. Every line shows
perplexity on **held-out** passages, which played no part in the choice. Lower is better.

- The **greedy** search drops one more layer at a time, by measured loss. It is not exhaustive, so a
  better set may exist.
- **Random** is the median of five choices among the inner layers. A line that leaves the top of
  the chart is far worse than the rest.
- The **band** resamples the passages, the same ones for the whole model and the smaller one.
- The **speed-up** is for reading one passage. The embeddings and the head still run, so it is less
  than the share of layers dropped.
- For an encoder, perplexity is over a fixed 15% of the tokens, which are masked.

Layers count from 1. The smaller model is not trained again, which would win back part of the loss.
"""
BUDGETS = {"layers": "Layers", "perplexity": "Perplexity"}
RISES = (1, 2, 5, 10, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500)


def choose_point(mark: dict[str, int]) -> None:
    if mark["count"]:
        url.write("drop", int(mark["count"]), ["budget"])


def offer_jobs(result: PruningResult, count: int) -> None:
    without = f"{count} of {result.depth} layers"
    example = "The capital of France is" + ("" if result.is_decoder else f" {BLANK}.")
    label = "A prompt" if result.is_decoder else f"A sentence, with {BLANK} in place of a word"
    prompt = st.text_input(label, example, **forms.kept("prompt", example))
    if st.button("Give it to both models"):
        title = f"A prompt, with and without {without}"
        jobs.start_action(result, "prompt", title, drop=count, prompt=prompt)
    to = sources.ask_for_destination("Save the model in the new folder", f"{result.id}-{count}")
    if st.button("Save the model", type="primary"):
        jobs.start_action(result, "save", f"The model without {without}", drop=count, to=to)


page = display.Page("Smaller model")
result, _ = results.choose("pruning", PruningResult, ["drop"])
rise = None
with display.widget_row():
    if url.segments("Budget in", "budget", BUDGETS) == "layers":
        counts = range(1, result.most + 1)
        count = url.slider("Layers to drop", "drop", counts, views.default_count(result), 320)
    else:
        rise = url.slider("Most rise in perplexity, %", "rise", RISES, 25, 320) / 100
        count = result.most_within(rise)
    if count:
        with display.optional_widgets():
            st.markdown("[Take this model away ↓](#take-it-away)")
page.show(views.smaller_model(result, count, rise), choose_point)
if count:
    with frame.secondary("takeaway"):
        st.header("Take it away", anchor="take-it-away")
        form, side = st.columns([3, 2], gap="large")
        with form:
            if environment.read_only():
                text.small("On your own machine, this screen also tries a prompt on both models.")
            else:
                offer_jobs(result, count)
            command = ["save-model", result.id, "--drop", str(count), "--to", "my-model"]
            st.code(command_line(command), language=None, wrap_lines=True)
        if not environment.read_only():
            with side:
                jobs.panel("layers", jobs.works_on(result))
page.finish(EXPLANATION, result)
