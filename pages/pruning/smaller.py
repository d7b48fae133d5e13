from functools import partial

import streamlit as st

from core import environment
from core.models.loading.checkpoints import short_name
from core.models.options import BLANK
from core.progress import duration
from core.store.manifest import command_line
from core.studies.pruning import sentences, views
from core.studies.pruning.result import PruningResult
from pages.widgets import jobs, next_steps, results, takeaways
from pages.widgets.inputs import forms
from pages.widgets.page import display, text, url

EXPLANATION = """
Each point is a model: higher is better, and further right is faster. The original is at 1× and
100%. We advise the smallest model whose whole 95% interval is above the green line. Click a point
to choose another.

- **Repaired** models keep the best layers found for their size, refitted to make up for the missing
  ones. One size may also be **distilled**, which is a short training to imitate the original.
- The grey lines show what you would get with less work: the same layers **not repaired**, or the
  model's **first layers only**.
- With labels or answers, quality is the score on your task. Without them, it is agreement with the
  original, or a language model's perplexity, on **held-out text**: a part of your text that was
  set aside, and never used to choose or repair layers.
- **Speed** is for reading text, not for generating it. The embeddings and the head still run, so
  half the layers give less than twice the speed.

Layers count from 1.
"""
SHARES = (50, 60, 70, 75, 80, 85, 90, 93, 95, 96, 97, 98, 99, 100)
RISES = (1, 2, 5, 10, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500)


def choose_point(mark: dict[str, int]) -> None:
    if mark["count"]:
        url.write("drop", int(mark["count"]), ["budget", "keep"])


def offer_prompt(result: PruningResult, count: int) -> None:
    is_decoder = result.kind == "decoder"
    example = "The capital of France is" + ("" if is_decoder else f" {BLANK}.")
    label = "A prompt" if is_decoder else f"A sentence, with {BLANK} in place of a word"
    with display.widget_row():
        prompt = st.text_input(label, example, width=520, **forms.typed("prompt", example))
        if st.button("Give it to both models"):
            title = f"Your prompt, with all layers and with {sentences.layers_kept(result, count)}"
            jobs.start_action(result, "prompt", title, drop=count, prompt=prompt)
    jobs.panel(jobs.works_on(result, "prompt"))


def offer_model(result: PruningResult, count: int) -> None:
    name, kept = short_name(result.facts["model"]["name"]), sentences.layers_kept(result, count)
    model = takeaways.Model(
        result, f"{name} with {kept}", f"{name}-{result.depth - count}-layers", {"drop": count}
    )
    if not result.has_plan(count):
        took = duration(result.seconds_to_compute)
        text.small(f"This example has no stored weights, so saving repeats its run ({took}).")
    follow = partial(next_steps.follow_in_both, result)
    step = takeaways.NextStep("Follow a sentence in both models", follow)
    takeaways.offer_model(model, None if result.kind == "reranker" else step)


def show_details(result: PruningResult, count: int) -> None:
    view = views.making(result, count)
    page.row(view.figures, choose_point)
    text.small(*view.notes)
    if result.is_language_model and not environment.read_only():
        offer_prompt(result, count)
    if view.table is not None:
        source = "your held-out text" if result.examples(count)[0] == "held-out" else "other text"
        st.header(f"Where the two models differ most, on {source}", anchor=False)
        headings = [name.capitalize() for name in view.table.columns]
        text.table(headings, view.table.to_numpy().tolist())


def choose_size(result: PruningResult) -> tuple[int, float | None]:
    """The number of layers to drop, and any share of the quality that it was chosen to keep."""
    budgets = {"quality": "Quality", "layers": "Layers"}
    budgets |= {"perplexity": "Perplexity"} if result.is_language_model else {}
    default = "layers" if "drop" in st.query_params else "quality"
    budget, usual = (
        url.segments("Choose by", "budget", budgets, default=default),
        result.settings.keep,
    )
    if budget == "quality":
        keep = url.slider("Quality to keep, %", "keep", sorted({*SHARES, usual}), usual, 320) / 100
        return sentences.count_for(result, keep), keep
    if budget == "layers":
        counts, advised = range(1, result.most + 1), sentences.count_for(result, usual / 100)
        return url.slider("Layers to drop", "drop", counts, advised, 320), None
    rise = url.slider("Perplexity may rise by, %", "rise", RISES, 25, 320)
    if not (count := result.most_within(rise / 100)):
        page.lead(f"Dropping even one layer raises perplexity by more than {rise}%.")
    return count or 1, None


page = display.Page("Smaller model")
result, _ = results.choose("pruning", PruningResult, ["drop"])
with display.widget_row():
    count, keep = choose_size(result)
view = views.smaller_model(result, count, keep)
page.lead(*view.lead)
with display.side_by_side():
    with st.container(width=display.ANSWER_WIDTH):
        page.draw(view.figures[0], choose_point)
    with takeaways.panel("Take this model"):
        text.small(sentences.size(result, count))
        if environment.read_only():
            command = ["save-model", result.id, "--drop", str(count), "--to", "my-model"]
            takeaways.show_command(command_line(command))
        else:
            offer_model(result, count)
page.warn(view.warnings)
text.small(*view.notes)
if url.toggle("Show how it was made, and where it differs", "details", False):
    show_details(result, count)
page.finish(EXPLANATION, result)
