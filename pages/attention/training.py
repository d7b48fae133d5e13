import streamlit as st

from core.inputs.tokens import spaced, tokenise
from core.measures.association import MEASURES
from core.studies.attention import sentences
from core.studies.attention.charts.training import attention_matrix, drift, learning_curves
from core.studies.attention.generation import generate
from pages.widgets import attention, display, frame, jobs, text, url

EXPLANATION = """
A tenth of the text is **held out**: the model never trains on it. **Perplexity** is roughly how
many words the model hesitates between, so lower is better. The **unigram baseline** knows only how
frequent each word is; a model that does not beat it has learned nothing. Training loss far below
the held-out loss means that the model is learning its text by heart.

The right-hand chart repeats the paper's correlation during training. The untrained model already
follows the wide windows, so look at what changes from step 0.

Generated text draws each word from the model's ten likeliest. In its matrix, a row shows how one
word shares its attention among itself and the words before it.
"""

lead = display.heading("Training")
result, _ = attention.choose_result()
if result.model:
    with lead:
        text.lead(f"{result.model} was pretrained, so there is no training to show.")
    text.small(sentences.sample(result))
    raise frame.NothingMoreToShow
with lead:
    text.lead(sentences.quality(result))
figures = [learning_curves(result), drift(result, url.segments("Measure", "measure", MEASURES))]
with display.side_by_side():
    for figure in figures:
        display.show(figure)

st.header("Generate text", anchor=False)
if result.weights:
    prompt = st.query_params.get("prompt", "")[:500]
    usual = result.words[[*result.most_frequent(1, punctuation=False), 0][0]]
    with display.controls():
        st.text_input("Prompt", prompt, placeholder=usual, width=360, **url.bind("prompt", prompt))
        length = url.slider("Words to add", "length", range(5, 101, 5), 15, 170)
        draw = url.one("draw", range(1000), 0)
        st.button("Draw again", on_click=url.write, args=("draw", (draw + 1) % 1000))
        head = attention.choose_head(result)[0]
    generated = generate(result, prompt if tokenise(prompt) else usual, length, draw)
    parts = spaced([*generated.prompt, *generated.continuation])
    unknown = f"Unknown to the model: {' '.join(generated.unknown)}" if generated.unknown else ""
    text.sentence("".join(parts), 0, len("".join(parts[: len(generated.prompt)])), unknown, 2000)
    figures.append(attention_matrix(generated, head))
    display.show(figures[-1])
else:
    jobs.offer_own_copy(result.stored, result.arguments, "the model's weights")
display.footer(EXPLANATION, figures, result.id)
