"""The methods paragraph of an Attention result, and the captions of its figures."""

import re
from collections.abc import Iterator, Sequence

from ...figures.figure import Figure
from ...inputs.vocabulary import LANGUAGES
from ...measures.association import MEASURES
from ...measures.correspondence import MAX_OUTLIERS, OUTLIER_DISTANCE
from ...measures.effort import NEIGHBOURS
from ...measures.partitions import SHUFFLES
from ...models.checkpoints import short_name
from ...models.options import BFLOAT16_NOTE
from ...references import Citations
from ...store.manifest import Manifest
from ...wording import counted
from .. import phrases
from .part_views import kept_words
from .parts import StoredParts
from .result import AttentionResult
from .settings import BATCH, WINDOWS, TrainingSettings

_QUOTED = 30
OPTIMISER = "AdamW (peak learning rate 0.001, weight decay 0.1, dropout 0.1)"
_CAPTIONS = {
    "scree": "Share of inertia on each axis of each correspondence analysis, for the words on the "
    "maps.",
    r"\w+-by-window": "Correlation between attention and co-occurrence counts over pairs of "
    "frequent words, by co-occurrence window. Solid: the trained model. The baselines are the "
    "untrained model (dashed) and the product of the two words' frequencies (dotted).",
    "pairs": "Attention against co-occurrence count, on log scales. Each point is a pair of words; "
    "where there are many, a sample that favours the common pairs is drawn. Dashed: attention "
    "proportional to the count.",
    r"partners-by-\w+": "The strongest partners of one word. A standardised residual is the excess "
    "over what the two words' frequencies predict. Where there are two lists, blue marks "
    "the partners that are in only one.",
    "strongest-pairs": "The pairs of words with the highest standardised residual of their count. "
    "Ticks: the count that the two words' frequencies predict. Rare pairs are left out.",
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
    attention = (
        "; any attention is a miniature GPT's, trained on it" if result.has_attention else ""
    )
    return f"Data: {corpus}{attention}."


def caption(result: AttentionResult, figure: Figure) -> str:
    """What to add to a figure's caption: its title, which names any head or window; its marks."""
    if figure.caption and not figure.name.endswith("-map"):
        return ""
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
    is_fitted = result.has_attention and figure.name != "attention-map"
    fitted = ", rotated to fit the attention map" if is_fitted else ""
    words = len(figure.table)
    yield f"Correspondence analysis of {words:,} words, in principal coordinates{fitted}."
    if "tag" in figure.table:
        yield "Colour and shape: a word's commonest part of speech."
    else:
        yield f"Colour: the word's quarter of {'the attention' if is_fitted else 'this'} map."


def paragraph(result: AttentionResult, cite: Citations) -> Iterator[str]:
    corpus = phrases.corpus(result.manifest)
    if result.has_attention:
        yield (
            f"Following {cite.in_text('vanni')}, we compared self-attention with co-occurrence "
            f"counts in the corpus {corpus}."
        )
    else:
        yield f"We counted co-occurrences in the corpus {corpus}."
    yield from phrases.credit(result.catalogue_entry, cite)
    yield from phrases.preparation(result.repeat_settings, cite)
    yield _words(result)
    yield from _against_counts(result, cite) if result.has_attention else _counts_alone(cite)
    yield (
        f"By default, up to {MAX_OUTLIERS} words over {OUTLIER_DISTANCE} standard deviations out "
        "on axis 1 or 2 were excluded from a map; its caption lists the words left out."
    )
    if result.parts:
        yield from _parts(result, result.parts, cite)


def _counts_alone(cite: Citations) -> Iterator[str]:
    yield (
        f"Pairs were counted within {phrases.listed(WINDOWS)} tokens, never across documents. The "
        f"table, with a zero diagonal, was mapped by correspondence analysis "
        f"{cite('greenacre1984')}. The baseline was the count expected from the words' frequencies."
    )


def _against_counts(result: AttentionResult, cite: Citations) -> Iterator[str]:
    yield from _pretrained(result) if result.model else _trained(result, cite)
    yield (
        "Attention was averaged over the heads and the "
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
        f"{cite('greenacre1984')}, and the maps compared by Procrustes correlation."
    )
    if "tag" in result.word_table:
        yield (
            f"A map was scored by the share of a word's {NEIGHBOURS} nearest neighbours that had "
            "its commonest part of speech, without punctuation, against chance and the maps of the "
            "counts and of the untrained model."
        )


def _words(result: AttentionResult) -> str:
    if not (selection := result.settings.selection):
        return f"We compared the {result.top} most frequent words."
    rules = []
    if selection.content:
        rules.append(
            f"were not numbers, punctuation, clitics or on the {LANGUAGES[selection.content]} stop "
            "list of the Stopwords ISO project"
        )
    if selection.tags:
        rules.append(f"were most often tagged {' or '.join(selection.tags)}")
    sentence = f"We compared {result.top} words"
    if rules or not selection.words:
        sentence += f": the most frequent{' that ' * bool(rules)}{' and '.join(rules)}"
    absent = selection.absent(result.words)
    if listed := [word for word in selection.words if word not in absent]:
        sentence += f"{', and those of' if rules else ', from'} the list {_quoted(listed)}"
    return sentence + (f", leaving out {_quoted(selection.without)}." if selection.without else ".")


def _quoted(words: Sequence[str]) -> str:
    more = f" and {len(words) - _QUOTED:,} more" if len(words) > _QUOTED else ""
    return ", ".join(f"“{word}”" for word in words[:_QUOTED]) + more


def _parts(result: AttentionResult, parts: StoredParts, cite: Citations) -> Iterator[str]:
    sizes = (
        f"{name} ({counted(documents, 'document')}, {counted(tokens, 'token')})"
        for name, documents, tokens in parts.table[["part", "documents", "tokens"]].to_numpy()
    )
    yield f"The corpus was divided by {result.settings.by} into {phrases.listed(sizes)}."
    yield from (note for note in result.manifest["notes"] if "A document is each run of" in note)
    words = len(kept_words(parts, True, result.settings.selection))
    yield (
        f"Specificities {cite('lafon1980')} were computed from the hypergeometric tail for "
        f"{words:,} words{' of that kind' if result.settings.selection else ''}, against all of a "
        "part's tokens, and the table of words by parts was mapped by correspondence analysis."
    )
    attention = ", and by the attention of the one model" if result.has_attention else ""
    yield (
        f"In each part, a word's partners were weighed by counts within "
        f"{counted(result.settings.span, 'token')}{attention}."
    )
    if not parts.partition.can_test:
        yield "There were too few documents to shuffle, so these differences have no baseline."
        return
    yield (
        f"The baseline for each difference was {SHUFFLES} shuffles of whole documents between the "
        "parts, with no correction for the number of words tested."
    )
    yield from (note for note in result.manifest["notes"] if note.startswith("The baseline shuf"))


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
