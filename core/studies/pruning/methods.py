"""The methods paragraph of a search for layers to drop."""

from collections.abc import Iterator

from ...measures.resampling import RESAMPLES
from ...models.loading.checkpoints import short_name
from ...models.tokenising.passages import MASKED_SHARE
from ...references import Citations
from .. import phrases
from .result import PruningResult
from .search import RANDOM_DRAWS, RETRIED
from .settings import PASSAGE_TOKENS, SHARED_RUN


def data(result: PruningResult) -> str:
    predicted = result.facts["predictions"]
    return (
        f"Data: {short_name(result.facts['model']['name'])} on {result.manifest['input']['name']}, "
        f"with {predicted['calibration']:,} calibration and {predicted['held_out']:,} held-out "
        "tokens predicted."
    )


def paragraph(result: PruningResult, cite: Citations) -> Iterator[str]:
    manifest, settings, predicted = result.manifest, result.settings, result.facts["predictions"]
    yield (
        f"We measured the cost of dropping up to {result.most} of the {result.depth} layers of "
        f"{phrases.model(result.facts['model'])}, with no further training, on the corpus "
        f"{phrases.corpus(manifest)}."
    )
    yield from phrases.credit(result.catalogue_entry, cite)
    yield (
        f"Passages of up to {PASSAGE_TOKENS} tokens were drawn at random (seed {settings.seed}): "
        f"up to {settings.sample:,} tokens as calibration text, and as many held out. Each was a "
        f"slice of the text as written, and no two shared {SHARED_RUN} tokens in a row."
    )
    task = (
        "each next token" if result.is_decoder else f"a fixed, masked {MASKED_SHARE:.0%} of tokens"
    )
    yield (
        f"The loss was the cross-entropy of {task}, in {phrases.precision(manifest)}, over "
        f"{predicted['calibration']:,} calibration and {predicted['held_out']:,} held-out subwords."
    )
    yield (
        "For each number of layers, four sets were proposed: those with the lowest block "
        f"influence {cite('men2024')}; the run with the least angular distance "
        f"{cite('gromov2024')}, averaged over all tokens; those with the highest unbiased centred "
        f"kernel alignment between input and output {cite('kornblith2019', 'song2012')}; and a "
        f"greedy search by measured loss, which tried the {RETRIED} cheapest layers again at each "
        "step."
    )
    first = " and the first position" if result.is_decoder else ""
    yield f"Similarities were read before the final normalisation, without special tokens{first}."
    yield (
        "The set with the lowest calibration loss was chosen, and perplexity was reported on the "
        f"held-out text, with a 95% interval of its rise from {RESAMPLES} paired resamples of the "
        "passages."
    )
    yield (
        f"The baselines were the whole model (perplexity {result.perplexity:,.1f}), the median of "
        f"{RANDOM_DRAWS} random sets of inner layers, and the deepest layers but the last."
    )
