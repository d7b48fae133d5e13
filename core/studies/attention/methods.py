"""The methods paragraph of an Attention result, and the captions of its figures."""

import re
from collections.abc import Iterator

from ...figures.figure import Figure
from ...inputs.tokens import is_punctuation
from ...measures.association import MEASURES
from ...measures.correspondence import MAX_OUTLIERS, OUTLIER_DISTANCE
from ...measures.effort import NEIGHBOURS
from ...models.checkpoints import short_name
from ...models.options import BFLOAT16_NOTE
from ...references import Citations
from ...store.manifest import Manifest, split_command
from .. import phrases
from ..phrases import counted
from .result import AttentionResult
from .settings import BATCH, WINDOWS, TrainingSettings

OPTIMISER = "AdamW (peak learning rate 0.001, weight decay 0.1, dropout 0.1)"
_CAPTIONS = {
    "scree": "Share of inertia on each axis of the correspondence analyses of attention (blue) and "
    "co-occurrence (grey), for the words on the maps.",
    r"\w+-by-window": "Correlation between attention and co-occurrence counts over pairs of "
    "frequent words, by co-occurrence window. Solid: the trained model. The baselines are the "
    "untrained model (dashed) and the product of the two words' frequencies (dotted).",
    "pairs": "Attention against co-occurrence count, on log scales. Each point is a pair of words; "
    "where there are many, a sample that favours the common pairs is drawn. Dashed: attention "
    "proportional to the count.",
    r"partners-by-\w+": "The strongest partners of one word. A standardised residual is the excess "
    "over what the two words' frequencies predict. Blue: partners that lead by only one of "
    "attention and co-occurrence.",
    r"\w+-pairs": "The pairs of words on which attention and counts differ most. Bars: a pair's "
    "share of all attention over its share of all counts, where 1 is proportional. Ticks: the same "
    "for the untrained model. Rare pairs are left out.",
    r"\w+-by-head": "Each cell is one head's correlation between attention and co-occurrence "
    "counts, over pairs of frequent words. The subtitle gives the baselines.",
    "set-aside": "Each cell is the share of one head's attention that fell on special tokens or on "
    "a passage's first subword, and was left out of the analysis.",
    "learning-curves": "Loss, perplexity and next-word accuracy during training, on held-out text; "
    "the loss also on training text. The baseline is an add-one unigram model.",
    r"\w+-in-training": "Correlation between attention and co-occurrence counts during training, "
    "with a line for each window. Step 0, the untrained model, is the baseline.",
    "attention-matrix": "Each row shows how one token of a generated passage shares its attention "
    "among itself and the tokens before it.",
}


def data(result: AttentionResult) -> str:
    corpus = phrases.corpus(result.manifest)
    if result.model:
        sample = result.facts["sample_tokens"]
        return f"Data: {sample:,} tokens of {corpus}, read by {short_name(result.model)}."
    return f"Data: {corpus}, and a miniature GPT trained on it."


def caption(result: AttentionResult, figure: Figure) -> str:
    """The chart's title, which names its measure, head or window, and what its marks are."""
    title = figure.chart.title
    heading = (title if isinstance(title, str) else title.text).rstrip(".")
    heading += "" if heading.endswith("?") else "."
    if figure.name.endswith("-map"):
        return f"{heading} {' '.join(_map(result, figure))}"
    if figure.name.endswith(("-by-window", "-in-training")):
        heading = f"{MEASURES[figure.name.partition('-')[0]]}."
    found = (text for name, text in _CAPTIONS.items() if re.fullmatch(name, figure.name))
    return next((f"{heading} {text}" for text in found), "")


def _map(result: AttentionResult, figure: Figure) -> Iterator[str]:
    shown = set(figure.table["word"])
    fitted = ", rotated to fit the attention map" if figure.name != "attention-map" else ""
    yield f"Correspondence analysis of {len(shown):,} words, in principal coordinates{fitted}."
    if "tag" in figure.table:
        yield "Colour and shape: a word's commonest part of speech."
    else:
        yield "Colour: the word's quarter of the attention map."
    reach = max(map(result.words.index, shown)) + 1
    absent = [word for word in result.words[:reach] if word not in shown]
    left_out = [f"“{word}”" for word in absent]
    if any(map(is_punctuation, absent)) and not any(map(is_punctuation, shown)):
        left_out = ["punctuation", *(f"“{word}”" for word in absent if not is_punctuation(word))]
    yield f"Left out of the {reach:,} most frequent: {', '.join(left_out) or 'none'}."


def paragraph(result: AttentionResult, cite: Citations) -> Iterator[str]:
    yield (
        f"Following {cite.in_text('vanni')}, we compared self-attention with co-occurrence counts "
        f"in the corpus {phrases.corpus(result.manifest)}."
    )
    yield from phrases.credit(result.catalogue_entry, cite)
    yield tokens(result.manifest)
    yield from _pretrained(result) if result.model else _trained(result, cite)
    yield (
        f"For the {result.top} most frequent words, attention was averaged over the heads and the "
        f"two directions, and correlated with counts within {phrases.listed(WINDOWS)} tokens, "
        "over all pairs of different words: by Pearson's r, by rank, and by r between standardised "
        "residuals, which removes word frequency."
    )
    yield (
        "The baselines were the same architecture with random weights, and the product of the two "
        "words' frequencies."
    )
    yield (
        f"Both tables, with a zero diagonal, were mapped by correspondence analysis "
        f"{cite('greenacre1984')}, and the maps compared by Procrustes correlation. By default, up "
        f"to {MAX_OUTLIERS} words over {OUTLIER_DISTANCE} standard deviations out on axis 1 or 2 "
        "were excluded; each map's caption lists the words left out."
    )
    if "tag" in result.word_table:
        yield (
            f"A map was scored by the share of a word's {NEIGHBOURS} nearest neighbours that had "
            "its commonest part of speech, without punctuation, against chance and the maps of the "
            "counts and of the untrained model."
        )


def tokens(manifest: Manifest) -> str:
    if "--lemmas" in split_command(manifest["command"]):
        return "Tokens were the corpus's lemmas."
    return "Tokens were words and punctuation marks, with case kept."


def training(
    manifest: Manifest, settings: TrainingSettings, vocabulary: str, cite: Citations
) -> Iterator[str]:
    """How the miniature GPT was built, trained and scored."""
    softmax = "a full softmax"
    if settings.softmax == "adaptive":
        softmax = f"an adaptive softmax {cite('grave2017')}"
    yield (
        f"The model was a causal, post-norm Transformer {cite('vaswani2017')} with "
        f"{counted(settings.blocks, 'block')}, {counted(settings.heads, 'head')}, width "
        f"{settings.width}, a context of {settings.window} tokens, {vocabulary}, and {softmax}."
    )
    precision = "bfloat16" if BFLOAT16_NOTE in manifest["notes"] else "float32"
    yield (
        f"It was trained in {precision} for {counted(settings.steps or 0, 'step')} of {BATCH} "
        f"random windows, with {OPTIMISER}."
    )
    repeats = any("word for word, in the training text" in note for note in manifest["notes"])
    unscored = "unknown words" if repeats else "unknown words and windows seen in training"
    yield (
        f"Every tenth block of text was held out, and scored without {unscored}, against an "
        "add-one unigram model."
    )


def _trained(result: AttentionResult, cite: Citations) -> Iterator[str]:
    facts, settings = result.facts, result.settings
    vocabulary = (
        f"a vocabulary of {facts['architecture']['vocabulary'] - 1:,} words (the other "
        f"{facts['unknown_share']:.1%} of tokens were unknown, and not analysed)"
    )
    yield from training(result.manifest, settings, vocabulary, cite)
    yield f"The random seed was {settings.seed}."
    yield "Attention was summed over every window of the corpus, never across documents."


def _pretrained(result: AttentionResult) -> Iterator[str]:
    facts, shape = result.facts, result.facts["architecture"]
    yield (
        f"The pretrained model {phrases.model(facts['model'])}, with "
        f"{counted(shape['blocks'], 'layer')} of {counted(shape['heads'], 'head')}, read "
        f"{counted(facts['passages'], 'evenly spaced passage')} of up to {shape['window']} tokens "
        f"({facts['sample_tokens']:,} in all), in {phrases.precision(result.manifest)}."
    )
    yield (
        "Attention to a word was summed over its subwords, and attention from it averaged. "
        "Attention to special tokens and to a passage's first subword was left out. Counts were "
        "taken within the same passages."
    )
