"""Tokenising texts as the users of an embedder, a classifier or a reranker do."""

from collections.abc import Sequence

from .running.model import Model
from .tokenising.alignment import MODEL_INPUTS
from .tokenising.passages import Encoded, Excerpt
from .tokenising.prompts import prompt_for
from .vectors.text_encoder import TextEncoder


def encode(model: Model, excerpts: Sequence[Excerpt]) -> list[Encoded]:
    """Each text is cut to the model's length."""
    if model.kind != "embedder":
        options = {"truncation": True, "max_length": model.max_length}
        found = (model.tokenizer(one.text, one.second or None, **options) for one in excerpts)
        return [Encoded({name: one[name] for name in MODEL_INPUTS if name in one}) for one in found]
    encoded: dict[int, Encoded] = {}
    for role in {one.role for one in excerpts}:
        declared = model.pipeline.prompts if model.pipeline else {}
        encoder = TextEncoder(
            model, role=role, prompt=role and prompt_for(role, model.checkpoint, declared)
        )
        places = [at for at, one in enumerate(excerpts) if one.role == role]
        inputs, shared = encoder.tokenise([excerpts[at].text for at in places])
        encoded |= {at: Encoded(own, shared) for at, own in zip(places, inputs, strict=True)}
    return [encoded[at] for at in range(len(excerpts))]
