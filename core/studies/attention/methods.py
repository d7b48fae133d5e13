"""The methods paragraph of an Attention result."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...inputs.corpora.vocabulary import Selection, is_listed
from ...measures.correspondence import MAX_OUTLIERS, OUTLIER_DISTANCE
from ...measures.effort import NEIGHBOURS
from ...measures.partitions import LEVEL, SHUFFLES
from ...models.loading.checkpoints import short_name
from ...models.options import BFLOAT16_NOTE
from ...references import Citations
from ...store.manifest import Manifest
from ...wording import counted, first_few
from .. import phrases
from .analysis.paired_maps import suggested_outliers
from .counts.parts import StoredParts
from .result import AttentionResult
from .settings import BATCH, WINDOWS, TrainingSettings
from .shown import Shown

_QUOTED = 30
OPTIMISER = "AdamW (peak learning rate 0.001, weight decay 0.1, dropout 0.1)"
_CORRELATIONS = {
    "pearson": "by Pearson's r",
    "rank": "by rank",
    "residual": "by r between standardised residuals, which removes word frequency",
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


def paragraph(
    result: AttentionResult, cite: Citations, shown: Shown | None = None
) -> Iterator[str]:
    """With `shown`, it describes that screen alone. Otherwise it describes the whole report."""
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

    def covers(*screens: str) -> bool:
        return shown is None or shown.screen in screens

    yield from _words(result, shown)
    if result.has_attention and not (shown and shown.screen in ("parts", "parts-map")):
        yield from _pretrained(result) if result.model else _trained(result, cite)
    if covers("map", "frequency", "pairs", "heads"):
        yield from _tables(result, shown)
    if result.has_attention and covers("frequency", "heads"):
        yield from _correlations(shown)
    if shown and shown.screen == "pairs":
        yield _pairs(result, shown)
    if covers("map"):
        yield from _maps(result, cite, shown)
    if (parts := result.parts) and covers("parts", "parts-map", "parts-partners"):
        yield from _division(result, parts)
        if covers("parts"):
            yield from _specificities(parts, cite)
        if covers("parts-map"):
            yield (
                "The table of words by sub-corpora was mapped by correspondence analysis "
                f"{cite('greenacre1984')}, and their difference was its inertia."
            )
        if covers("parts-partners"):
            attention = ", and by the attention of the one model" if result.has_attention else ""
            yield (
                f"In each sub-corpus, a word's collocates were weighed by counts within "
                f"{counted(result.settings.span, 'token')}{attention}."
            )
        if covers("parts-map", "parts-partners"):
            yield from _shuffles(result, parts)


def _words(result: AttentionResult, shown: Shown | None) -> Iterator[str]:
    """The analysis's choice of words, and then the screen's choice among those."""
    analysed, rule = result.settings.selection, result.facts.get("content_rule", "")
    words, tags = result.words, result.tags
    if shown and result.parts and shown.screen in ("parts", "parts-map"):
        table = result.parts.words
        words, tags = table["word"].tolist(), table["tag"].tolist() if "tag" in table else []
    own = shown.choice.selection if shown else Selection()
    count = counted(len(shown.words) if shown else result.top, "word")
    punctuation = ", without punctuation" if shown and not shown.choice.punctuation else ""
    if analysed:
        yield f"The analysis kept {_kept(analysed, words)}."
    kind = _kept(own, words) if own else "those" if analysed else "the corpus's words"
    yield f"We compared {count}{punctuation}: the most frequent of {kind}."
    rules = (rule, own.content_rule(words, tags))
    yield from (f"Content words were those that {one}." for one in dict.fromkeys(rules) if one)
    if any(" " in word for word in (*words, *analysed.without)):
        yield "A listed phrase was counted as one word."


def _kept(selection: Selection, words: Sequence[str]) -> str:
    kind = "the content words" if selection.content else "the words"
    if selection.tags:
        kind += f" most often tagged {' or '.join(selection.tags)}"
    found = is_listed(selection.words, words)
    if listed := [word for word, is_found in zip(selection.words, found, strict=True) if is_found]:
        kind = f"{kind} and " if selection.content or selection.tags else ""
        kind += f"the list {_quoted(listed)}"
    return kind + (f", leaving out {_quoted(selection.without)}" if selection.without else "")


def _quoted(words: Sequence[str]) -> str:
    return first_few([f"“{word}”" for word in words], _QUOTED)


def _tables(result: AttentionResult, shown: Shown | None) -> Iterator[str]:
    window = f"{phrases.listed(WINDOWS)} tokens"
    if shown and shown.screen == "frequency":
        window += f" ({shown.window} for the scatter plot)"
    elif shown:
        window = counted(shown.window, "token")
    is_directed = bool(shown and shown.directed)
    side = " to the left" if is_directed else ""
    yield f"Pairs were counted within {window}{side}, never across documents."
    if not result.has_attention:
        yield "The baseline was the count expected from the words' frequencies."
        return
    heads = "averaged over the heads"
    if shown and shown.screen == "heads":
        heads = "taken for each head"
    elif shown and shown.head is not None:
        heads = f"that of {result.heads[shown.head].lower()}"
    sides = (
        "from each word to those before it" if is_directed else "with the two directions averaged"
    )
    yield f"Attention was {heads}, {sides}."


def _correlations(shown: Shown | None) -> Iterator[str]:
    measures = [_CORRELATIONS[shown.measure]] if shown else _CORRELATIONS.values()
    how = phrases.listed(measures)
    yield f"It was correlated with the counts over all pairs of different words, {how}."
    yield (
        "The baselines were the same architecture with random weights, and the product of the two "
        "words' frequencies."
    )


def _pairs(result: AttentionResult, shown: Shown) -> str:
    ranked = "the standardised residual of their count"
    if result.has_attention:
        ranked = (
            "their share of all attention over their share of all counts, beside the same ratio "
            "for the same architecture with random weights"
        )
    return f"Pairs with a count of {shown.least_count:,} or more were ranked by {ranked}."


def _maps(result: AttentionResult, cite: Citations, shown: Shown | None) -> Iterator[str]:
    mapped = f"mapped by correspondence analysis {cite('greenacre1984')}"
    if result.has_attention:
        yield (
            f"Both tables, with a zero diagonal, were {mapped}, and the maps compared by "
            "Procrustes correlation, beside that of the same architecture with random weights."
        )
    else:
        yield f"The table, with a zero diagonal, was {mapped}."
    outliers = f"over {OUTLIER_DISTANCE} standard deviations out on axis 1 or 2"
    if shown is None:
        yield (
            f"Up to {MAX_OUTLIERS} words {outliers} were excluded from a map; its caption lists "
            "the words left out."
        )
    elif excluded := [at for at in shown.words if result.words[at] in shown.excluded]:
        by_rule = suggested_outliers(result, tuple(shown.words), shown.head, shown.window)
        why = f"as outliers, {outliers}" if set(excluded) == set(by_rule) else "by choice"
        named = _quoted([result.words[at] for at in excluded])
        yield f"Of the words compared, we excluded {named} from the analysis, {why}."
    else:
        yield "No word was excluded as an outlier."
    if result.has_attention and result.tags:
        yield (
            f"A map was scored by the share of a word's {NEIGHBOURS} nearest neighbours that had "
            "its commonest part of speech, without punctuation, against chance and the maps of the "
            "counts and of the untrained model."
        )


def _notes(result: AttentionResult, *holding: str) -> Iterator[str]:
    return (note for note in result.manifest["notes"] if any(one in note for one in holding))


def _division(result: AttentionResult, parts: StoredParts) -> Iterator[str]:
    sizes = (
        f"{name} ({counted(documents, 'document')}, {counted(tokens, 'token')})"
        for name, documents, tokens in parts.table[["part", "documents", "tokens"]].to_numpy()
    )
    yield f"The corpus was divided by {result.settings.by} into {phrases.listed(sizes)}."
    yield from _notes(result, "A document is each run of", "every shuffle and test")


def _specificities(parts: StoredParts, cite: Citations) -> Iterator[str]:
    yield (
        f"Specificities {cite('lafon1980')} were computed from the hypergeometric tail, against "
        "all of a sub-corpus's tokens."
    )
    if not parts.has_test.any():
        why = "There were too few documents for a test" if parts.was_tested else "No test was run"
        yield f"{why} across documents, so no word was called significant."
        return
    yield (
        "A word's relative frequency in a sub-corpus's documents was compared with that in the "
        f"others by a two-sided Wilcoxon rank-sum test {cite('lijffijt2016')}, with the exact "
        "distribution of the number of documents that held it and a normal approximation for "
        "their ranks. Words of only one document were not tested."
    )
    yield (
        f"The false discovery rate was controlled at {LEVEL:.0%} {cite('benjamini1995')} over all "
        f"{parts.has_test.any(axis=0).sum():,} words tested and all sub-corpora together. A word "
        "was significant if it passed, in the direction of its specificity, and two or more "
        "documents held it on the side that used it more."
    )
    is_tested = map(np.any, parts.has_test)
    if untested := [name for name, has in zip(parts.names, is_tested, strict=True) if not has]:
        yield f"There were too few documents to test {phrases.listed(untested)}."


def _shuffles(result: AttentionResult, parts: StoredParts) -> Iterator[str]:
    if not parts.partition.can_test:
        yield "There were too few documents to shuffle, so the differences have no baseline."
        return
    yield (
        f"The baseline for a difference between sub-corpora was {SHUFFLES} shuffles of whole "
        "documents, with no correction for the number of differences tested."
    )
    yield from _notes(result, "The baseline shuffles")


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
    if copies := manifest["input"].get("copies"):
        yield f"{copies[0]} Training and scoring used one document of each group."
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
