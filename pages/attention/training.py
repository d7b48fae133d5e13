import streamlit as st

from core.inputs.text.tokens import spaced, tokenise
from core.measures.association import MEASURES
from core.studies.attention import sentences, views
from core.studies.attention.charts.training import attention_matrix
from pages.widgets import jobs
from pages.widgets.page import display, frame, text, url
from pages.widgets.studies import attention

EXPLANATION = """
A tenth of the text is **held out**: the model never trains on it. **Perplexity** is roughly how
many words the model hesitates between, so lower is better. The **unigram baseline** knows only how
frequent each word is; a model that does not beat it has learned nothing. Training loss far below
the held-out loss means that the model is memorising its text.

The right-hand chart shows the correlation with counts during training. The untrained model already
follows the wide windows, so look at what changes from step 0.

Generated text draws each word from the model's ten likeliest. In its matrix, a row shows how one
word shares its attention among itself and the words before it.
"""

page = display.Page("Training")
result, _ = attention.choose_result(attention.WITH_MODEL)
if result.model:
    page.lead(f"{result.model} was pretrained, so there is no training to show.")
    text.small(sentences.sample(result))
    raise frame.NothingMoreToShow
page.show(views.training_curves(result, url.segments("Measure", "measure", MEASURES)))

st.header("Generate text", anchor=False)
if result.weights:
    from core.studies.attention.gpt.generation import generate

    usual = result.words[next(iter(result.most_frequent(1, punctuation=False)), 0)]
    with display.widget_row():
        prompt = url.line("Prompt", "prompt", usual, 360)[:500]
        length = url.slider("Words to add", "length", range(5, 101, 5), 15, 170)
        draw = url.one("draw", range(1000), 0)
        st.button("Draw again", on_click=url.write, args=("draw", (draw + 1) % 1000))
        head = attention.choose_head(result)
    generated = generate(result, prompt if tokenise(prompt) else usual, length, draw)
    passage = [*generated.prompt, *generated.continuation]
    parts = spaced(passage)
    unknown = f"Unknown to the model: {' '.join(generated.unknown)}" if generated.unknown else ""
    text.sentence("".join(parts), 0, len("".join(parts[: len(generated.prompt)])), unknown, 2000)
    page.draw(attention_matrix(passage, generated.attention, head))
else:
    jobs.offer_recompute(result, "the model's weights")
page.finish(EXPLANATION, result)
