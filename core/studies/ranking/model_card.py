"""The README.md of a saved model: what it is, how it scored, and how to use it."""

from typing import Any

from ... import __version__
from ...models.loading.checkpoints import short_name
from ..model_cards import literal
from . import sentences
from .result import RankingResult

STANDARDISATION_FILE = "standardisation.npz"
_SUBWORDS = {"mean": "states.mean(axis=0)", "first": "states[0]", "last": "states[-1]"}


def usage_for_texts(model: dict[str, Any]) -> str:
    """A model whose vectors change with padding must take one text at a time."""
    batches = "" if model["ignores_padding"] else ", batch_size=1"
    lines = [f'vectors = model.encode(["A first text.", "Another text."]{batches})']
    if "prompts" in model:
        lines = [
            f'queries = model.encode_query(["A question?"]{batches})',
            f'documents = model.encode_document(["A first text.", "Another text."]{batches})',
            "scores = model.similarity(queries, documents)",
        ]
    opening = "from sentence_transformers import SentenceTransformer\n"
    return "\n".join([opening, 'model = SentenceTransformer(".")  # This folder.', *lines, ""])


def usage_for_words(model: dict[str, Any], pooling: str, prefix: list[int], axes: int) -> str:
    """`prefix` is the tokens that go before each sentence. The map's factor has so many `axes`."""
    times = "*" if axes == 1 else "@"
    longest = model["max_length"] - len(prefix)
    loader = "AutoModelForTextEncoding" if model["kind"] == "encoder-decoder" else "AutoModel"
    return f'''\
import numpy as np
import torch
from transformers import {loader}, AutoTokenizer

folder = "."  # This folder.
tokenizer, model = AutoTokenizer.from_pretrained(folder), {loader}.from_pretrained(folder)
standard = np.load(f"{{folder}}/{STANDARDISATION_FILE}")
prefix = {prefix}  # Tokens that go before every sentence.


def embed(sentence, start, end):
    """The vector of the word sentence[start:end], in a sentence of up to {longest} tokens."""
    tokens = tokenizer(sentence, return_offsets_mapping=True)
    spans = enumerate(tokens["offset_mapping"], start=len(prefix))
    subwords = [at for at, (first, last) in spans if max(first, start) < min(last, end)]
    with torch.no_grad():
        states = model(torch.tensor([prefix + tokens["input_ids"]]))[0][0, subwords].numpy()
    vector = {_SUBWORDS[pooling]}
    vector = (vector / np.linalg.norm(vector) - standard["centre"]) {times} standard["factor"]
    return vector / np.linalg.norm(vector)


vector = embed("We sat on the bank of the river.", 14, 18)
'''


def card(result: RankingResult, choice: int, usage: str) -> str:
    candidate, model = result.candidate(choice), result.model_of(choice)
    name = literal(short_name(model["name"]))
    columns = getattr(result.repeat_settings, "columns", None) or {}
    joined = (
        f" A text was made of the columns {literal(columns['text'])}." if "text" in columns else ""
    )
    is_cut = candidate["layer"] < model["layers"]
    kept = f"the first {candidate['layer']}" if is_cut else "all"
    return f"""\
# {name}, with {kept} of its layers

This is {name} (revision {model["revision"]}) with {kept} of its \
{model["layers"]} layers. It gives each {result.unit} a vector of \
{candidate["width"]} numbers. Pooling: {sentences.POOLINGS[candidate["pooling"]]}. The original \
model's licence applies.

Layerscope {__version__} ranked it on {literal(result.manifest["input"]["name"])}, as choice \
{choice} of {result.id}. {sentences.understood(result)}{joined} It scored \
{sentences.score(result, choice)}. {" ".join(sentences.gains(result, choice))} \
{sentences.baselines(result)}

{sentences.FORMS[candidate["form"]]}

```python
{usage}```
"""
