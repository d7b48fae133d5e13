"""The methods paragraph of a layer ablation."""

from collections.abc import Iterator

from ...inputs.catalogue.entries import recorded_entry
from ...references import Citations
from .. import phrases
from ..depth import methods as of_depth
from .result import STACKS, AblationResult


def _model(result: AblationResult) -> str:
    cell = result.facts["cell"]
    return (
        f"{cell['encoder']} encoder + {cell['decoder']} decoder layers, in {cell['norm']}-norm, "
        f"trained on {result.manifest['input']['name']} {cell['pair']} with seed {cell['seed']}"
    )


def data(result: AblationResult) -> str:
    return f"Data: the dev set of a translator with {_model(result)}."


def paragraph(result: AblationResult, cite: Citations) -> Iterator[str]:
    source, scores = result.manifest["input"], result.facts["scores"]
    yield f"We measured each layer of a Transformer {cite('vaswani2017')} with {_model(result)}."
    entry = recorded_entry(source)
    yield from phrases.credit(entry, cite)
    yield from of_depth.training(result.facts["recipe"], cite)
    yield (
        "Each layer was left out in turn, with no further training, and we measured in float32 the "
        f"rise in dev loss from {scores['dev_loss']:.2f} nats per token. The baseline was the rise "
        f"with the wrong source sentences ({result.wrong_source_increase:.2f})."
    )
    sampled = (f"{result.stacks[name].item_count:,} {name}" for name in STACKS)
    yield (
        f"Hidden states were read, before any final normalisation, at {phrases.listed(sampled)} "
        "tokens drawn at random from the dev set, without padding, start or end tokens; the "
        "decoder was given the reference."
    )
    yield (
        f"Following {cite.in_text('aitsaada2021')}, layers were compared by the RV coefficient "
        f"{cite('robert1976')} and Spearman's ρ, and their mean vectors clustered by average "
        f"linkage and by Ward's method {cite('ward1963')}. We added linear and unbiased centred "
        f"kernel alignment, CKA {cite('kornblith2019', 'song2012')}, with shuffled tokens as the "
        "baseline."
    )
    if "block_influence" in result.layers():
        yield (
            f"We also measured block influence {cite('men2024')} and angular distance "
            f"{cite('gromov2024')}."
        )
    yield (
        "A layer's similarity to the previous one, and the variation between its tokens, were "
        "compared with those of the same model before training."
    )
