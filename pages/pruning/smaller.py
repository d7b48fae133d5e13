import streamlit as st

from core import environment
from core.models.options import BLANK
from core.store.manifest import command_line
from core.studies.pruning import sentences, views
from core.studies.pruning.result import PruningResult
from pages.widgets import jobs, results, takeaways
from pages.widgets.inputs import forms
from pages.widgets.page import display, frame, text, url

EXPLANATION = """
Each point is a model: higher is better, and further right is quicker. The whole model stands at 1×
and 100%. The advice is the smallest model whose whole interval keeps the quality that you ask for.

- **Repaired**: the best layers found for each size, refitted to make up for those that are gone.
  One size may be **distilled** too, which is a short training to match the whole model.
- The **plain cut** has the same layers with no repair. **First layers alone** just stops early.
- With a **test**, quality is the score on your task. Without, it is agreement with the whole model
  on held-out text, or a language model's perplexity. Neither had a part in choosing or repairing.
- **General text** is everyday English, which the repair has not seen.
- **Speed** is that of reading text, and not of generating it. The embeddings and the head still
  run, so it grows more slowly than the layers fall.

Click a point or a row to choose that size. Layers count from 1.
"""
SHARES = (50, 60, 70, 75, 80, 85, 90, 93, 95, 96, 97, 98, 99, 100)
RISES = (1, 2, 5, 10, 15, 20, 25, 30, 40, 50, 75, 100, 150, 200, 300, 500)


def choose_point(mark: dict[str, int]) -> None:
    if mark["count"]:
        url.write("drop", int(mark["count"]), ["budget", "keep"])


def offer_jobs(result: PruningResult, count: int) -> None:
    without = f"{count} of {result.depth} layers"
    if result.is_language_model:
        is_decoder = result.kind == "decoder"
        example = "The capital of France is" + ("" if is_decoder else f" {BLANK}.")
        label = "A prompt" if is_decoder else f"A sentence, with {BLANK} in place of a word"
        prompt = st.text_input(label, example, **forms.kept("prompt", example))
        if st.button("Give it to both models"):
            title = f"A prompt, with and without {without}"
            jobs.start_action(result, "prompt", title, drop=count, prompt=prompt)
    if not result.has_plan(count):
        text.small("This copy has no repaired weights, so its whole search is run again first.")
    takeaways.offer_model(takeaways.Model(result, without, "model", {"drop": count}))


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
    rise = url.slider("Most rise in perplexity, %", "rise", RISES, 25, 320)
    if not (count := result.most_within(rise / 100)):
        page.lead(f"No layer can go within a rise of {rise}% in perplexity.")
    return count or 1, None


page = display.Page("Smaller model")
result, _ = results.choose("pruning", PruningResult, ["drop"])
with display.widget_row():
    count, keep = choose_size(result)
    with display.optional_widgets():
        st.markdown("[Take this model away ↓](#take-it-away)")
page.show(view := views.smaller_model(result, count, keep), choose_point)
with frame.secondary("takeaway"):
    st.header("Take it away", anchor="take-it-away")
    form, side = st.columns([3, 2], gap="large")
    with form:
        if environment.read_only():
            text.small("On your own machine, this screen also saves the model.")
        else:
            offer_jobs(result, count)
        command = ["save-model", result.id, "--drop", str(count), "--to", "my-model"]
        st.code(command_line(command), language=None, wrap_lines=True)
    if not environment.read_only():
        with side:
            jobs.panel(jobs.works_on(result, "save", "prompt"))
    if view.table is not None:
        st.header(f"Where it differs most, on {result.examples(count)[0]} text", anchor=False)
        text.table(
            [name.capitalize() for name in view.table.columns], view.table.to_numpy().tolist()
        )
page.finish(EXPLANATION, result)
