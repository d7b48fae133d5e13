"""The README.md of a smaller model."""

from ... import __version__
from ...models.loading import files
from ...models.loading.checkpoints import Checkpoint, short_name
from ...models.tokenising.prompts import prompt_for
from ..model_cards import literal
from . import sentences
from .result import PruningResult

_LOADERS = {
    "embedder": ("sentence_transformers", "SentenceTransformer"),
    "reranker": ("sentence_transformers", "CrossEncoder"),
    "classifier": ("transformers", "AutoModelForSequenceClassification"),
    "token classifier": ("transformers", "AutoModelForTokenClassification"),
    "decoder": ("transformers", "AutoModelForCausalLM"),
    "masked": ("transformers", "AutoModelForMaskedLM"),
}


def _usage(kind: str, checkpoint: Checkpoint) -> str:
    library, loader = _LOADERS[kind]
    if library == "transformers":
        return (
            f"from transformers import {loader}, AutoTokenizer\n\n"
            'folder = "."  # This folder.\n'
            f"model, tokenizer = {loader}.from_pretrained(folder), "
            "AutoTokenizer.from_pretrained(folder)"
        )
    lines = [f"from {library} import {loader}", "", f'model = {loader}(".")  # This folder.']
    if kind == "embedder":
        declared = files.read_json(checkpoint, "config_sentence_transformers.json").get("prompts")
        for role in ("query", "document"):
            if prompt := prompt_for(role, checkpoint, declared or {}):
                lines.append(f'{role} = model.encode("...", prompt={prompt!r})')
    return "\n".join(lines)


def card(result: PruningResult, drop: int, checkpoint: Checkpoint) -> str:
    model, source = result.facts["model"], result.manifest["input"]["name"]
    name = literal(short_name(model["name"]))
    measured = [
        sentences.about_size(result, drop),
        sentences.evidence(result, drop),
        sentences.size(result, drop),
        sentences.repair(result, drop),
        *sentences.second_measure(result, drop),
        *sentences.limits(result, drop),
        *sentences.untested(result),
    ]
    figures = "\n".join(f"- {line}" for line in measured)
    if test := result.facts["test"]:
        figures = figures.replace(f" on {test['name']} ", f" on {literal(test['name'])} ")
    return f"""\
# {name}, with {result.depth - drop} of its {result.depth} layers

Layerscope {__version__} made this from {name} (revision {model["revision"][:12]}), using the text \
of {literal(source)} ({result.id}). The original model's licence applies.

{figures}

Layers count from 1 here, so layer N is the block that transformers numbers N − 1. The blocks that \
are kept are numbered again from 0, in their old order.

```python
{_usage(result.kind, checkpoint)}
```
"""
