"""Turning a result of any earlier format into today's, in memory, as it is opened.

Nothing else knows what earlier formats held. To change what is stored, add a step to `_STEPS`. A
step keeps every value. If today's method would give other values, it says why in `outdated`.
"""

import json
import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import regex

from ..arrays import Arrays
from .stored import Change, StoredResult

_Value = TypeVar("_Value")
Record = dict[str, Any]

# Format 1 had the notes on reading the input, which may quote it, among these on the method.
_METHOD_NOTE = re.compile(
    r"(.+?: )??(The model (is an?|ran in|has prompts)|The model's own prompt|This device has no"
    r"|Layer \d+ is read after|In layers? \d|No layer's neighbour|Neighbour agreement is scored"
    r"|With [\d,]+ labelled|k-means is fitted|The \w+' vectors are identical|The labels belong to"
    r"|A module after its pooling|[\d,]+ of the [\d,]+ rows are scored|Nearly all the held-out"
    r"|The vocabulary has only|The baseline shuffles|The corpus is small|Uses left out because"
    r"|A batch has up to|The machine was \d|The models were trained in|This copy of the model"
    r"|BLEU needs sentences|test pairs that also occur|(training )?pairs dropped for)"
)
_FIRST_MEASURES = ["similarity", "ranks", "dendrograms", "projections", "clustering"]
_READ_CORRECTLY = re.compile(r"(untrained:)?(google-bert|FacebookAI|albert|distilbert|openai-\w+)/")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_JOINS = (
    re.compile(r"[,.;:!?)\]…%]+|(?i:n't|'(s|d|m|ll|re|ve))"),
    re.compile(r"[(\[]|(?i:[cdjlmnst]|\w*qu|\w+ll|\w*un)'"),
)
_GPT_NAMES = {
    "project": "self_attn.qkv_proj",
    "merge": "self_attn.out_proj",
    "first_norm": "norm1",
    "widen": "fc1",
    "narrow": "fc2",
    "second_norm": "norm2",
}
_TRANSLATOR_NAMES = {
    "pieces": "embedding",
    "own": "self_attn.qkv_proj",
    "own_merge": "self_attn.out_proj",
    "ask": "cross_attn.q_proj",
    "answer": "cross_attn.kv_proj",
    "cross_merge": "cross_attn.out_proj",
    "feed.0": "fc1",
    "feed.2": "fc2",
}


def _renamed(parts: Mapping[str, str], named: Mapping[str, _Value]) -> dict[str, _Value]:
    """Replace these parts of each name, where they stand between its dots or underscores."""
    part = re.compile(rf"(?<![^.])({'|'.join(map(re.escape, parts))})(?=$|\.|_chance|_and_)")
    return {part.sub(lambda found: parts[found[1]], name): one for name, one in named.items()}


def translator_weights(weights: Mapping[str, _Value]) -> dict[str, _Value]:
    """Give today's names to the weights that a stored sweep keeps among the checkpoints."""
    return _renamed(_TRANSLATOR_NAMES, weights)


def _as_json(value: object) -> np.ndarray:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def _with_metadata(corpus: Arrays) -> Arrays:
    return {"metadata": _as_json({})} | corpus


def _with_tokens_column(layers: pd.DataFrame) -> pd.DataFrame:
    return layers.rename(columns={"pieces": "tokens"})


def _faults_of_pretrained_models(stored: StoredResult, manifest: Record) -> Iterator[str]:
    is_decoder = any("The model is a decoder" in note for note in manifest["notes"])
    if is_decoder and stored.study in ("layers", "comparison") and "prefix" not in stored.models[0]:
        yield (
            "Words could stand in a decoder's first position, and a few such words can decide "
            "every measure."
        )
    names = (model["name"] for model in stored.models)
    if "model_checks" not in manifest and not all(map(_READ_CORRECTLY.match, names)):
        yield (
            "The model was not checked. The numbers are wrong if padding changes its vectors, or "
            "if its weights or its greatest length were misread."
        )


def _faults_of_sweep(stored: StoredResult, manifest: Record) -> Iterator[str]:
    done = [cell for cell in manifest["cells"] if cell["status"] == "done"]
    if not (early := [cell for cell in done if "own_dropout" not in cell]):
        return
    if manifest["recipe"]["dropout"] and any(c["seed"] and c["device"] == "cpu" for c in early):
        yield "Every seed drew the same dropout, so the differences between seeds are too small."
    if any(manifest["pairs"][c["pair"]].get("too_short_for_bleu") for c in early):
        yield "The best model was chosen by BLEU, on sentences too short for it, and not by chrF."
    by_spaces = {f"reference {c['pair']}" for c in early if "tok:13a" in c["bleu_signature"]}
    if stored.has("translations.parquet"):
        lines = stored.table("translations.parquet")
        references = "".join(lines["text"][lines["of"].isin(by_spaces)])
        if len(regex.findall(_UNSPACED, references)) > len(references) / 2:
            yield "BLEU split the translations at spaces, in a script that needs another tokeniser."


def _from_format_1(stored: StoredResult) -> StoredResult:
    manifest: Record = deepcopy(dict(stored.manifest))
    outdated = list(_faults_of_pretrained_models(stored, manifest))
    manifest["input"]["notes"] = [one for one in manifest["notes"] if not _METHOD_NOTE.match(one)]
    if stored.study in ("layers", "comparison"):
        manifest["settings"].setdefault("unit", "word")
    if stored.study == "layers":
        manifest["model"].setdefault("pooling", manifest["settings"]["pooling"])
        manifest.setdefault("labels_are_senses", False)
        if "neighbours" not in manifest.setdefault("measures", _FIRST_MEASURES):
            outdated.append(
                "The best layer was chosen by k-means, which can follow capitals and subword "
                "splits more than the labels. Today it is chosen by neighbour agreement."
            )
    if stored.study == "counted" and "association" not in set(stored.table("runs.parquet").variant):
        outdated.append(
            "Only raw counts were tried in place of attention. Association does far better."
        )
    if stored.study in ("depth", "inside"):
        manifest["recipe"] = {"precision": "auto", "batch_tokens": None} | manifest["recipe"]
        manifest["recipe"]["vocabulary"] = manifest["recipe"].pop("pieces")
    if stored.study == "depth":
        outdated += _faults_of_sweep(stored, manifest)
        for cell in manifest["cells"]:
            cell.pop("own_dropout", None)
        for pair in manifest["pairs"].values():
            pair["vocabulary"] = pair.pop("pieces")
            pair["hash"] = manifest["input"]["hash"]  # That of all the sweep's pairs together.
    for gone in ("model_checks", "succeeds"):
        manifest.pop(gone, None)

    changes: dict[str, Change] = {
        "clustering.npz": partial(_renamed, {"topic": "label"}),
        "weights.npz": partial(_renamed, _GPT_NAMES),
        "text.npz": _with_metadata,
        **({"layers.parquet": _with_tokens_column} if stored.study == "inside" else {}),
    }
    for name in ("similarity.npz", "encoder-similarity.npz", "decoder-similarity.npz"):
        changes[name] = partial(_renamed, {"centred": "linear"})
    return stored.changed(manifest | ({"outdated": outdated} if outdated else {}), changes)


def _with_text(arrays: Arrays) -> Arrays:
    """Format 2 kept only a corpus's words, so its text is those, spaced by their punctuation."""
    texts = arrays.keys() & {"names", "metadata", "tags", "forms"}
    stored = {key: json.loads(arrays[key].tobytes()) for key in texts}
    name, types, documents = stored["names"]
    forms, spelt = stored.get("forms", types), arrays.get("written", arrays["tokens"])
    # A contraction's later parts have no spelling, and stand where its first part does.
    is_spelt = np.array(list(map(bool, forms)))[spelt]
    owners, own = is_spelt.cumsum() - 1, spelt[is_spelt]
    joins_left, joins_right = (
        np.array([bool(rule.fullmatch(form)) for form in forms]) for rule in _JOINS
    )
    has_space = ~joins_left[own] & ~np.append(True, joins_right[own[:-1]])
    has_space[owners[arrays["bounds"][1:-1]]] = True
    lengths = np.array(list(map(len, forms)), np.int32)[own]
    starts = (np.cumsum(lengths + has_space) - lengths).astype(np.int32)[owners]
    text = "".join(
        " " * space + forms[n] for space, n in zip(has_space.tolist(), own.tolist(), strict=True)
    )
    values = {"name": name, "text": text, "types": types, "documents": documents, "roles": []}
    values |= {"metadata": stored["metadata"], "tags": stored.get("tags", [])}
    return {
        **{key: _as_json(value) for key, value in values.items()},
        **{key: arrays[key] for key in ("tokens", "bounds")},
        **dict.fromkeys(("sentences", "turns"), np.empty(0, int)),
        "order": arrays.get("content_order", np.arange(len(documents))),
        "steps": np.diff(starts, prepend=np.int32(0)),
        "lengths": lengths[owners],
    }


def _with_last_position(uses: pd.DataFrame) -> pd.DataFrame:
    return uses.assign(last=uses["position"])


def _with_untested_parts(stored: StoredResult) -> StoredResult:
    """Format 2 had no test of a word across documents, and chose content words by Stopwords ISO."""
    if stored.study != "attention":
        return stored
    manifest: Record = deepcopy(dict(stored.manifest))
    unset: Record = {
        "content_words": False,
        "language": None,
        "tags": [],
        "words": [],
        "without": [],
    }
    settings, outdated = unset | manifest["settings"], list(stored.outdated)
    if settings["content_words"]:
        manifest["content_rule"] = (
            "were not numbers, punctuation or clitics and were not on the language's list of "
            "Stopwords ISO, which has some content words too"
        )
        outdated.append("Its stop list took content words too, such as man, état and res.")
    if not stored.has("part-counts.npz"):
        return stored.changed(manifest | ({"outdated": outdated} if outdated else {}), {})
    outdated.append(
        "Its marks on specific words were wrong, since one document could earn them, so none is "
        "shown. Today a word is marked by a test across documents, in which copies count as one."
    )

    def with_selected(table: pd.DataFrame) -> pd.DataFrame:
        from stopwordsiso import stopwords

        lower, tags, words = table["word"].str.lower(), settings["tags"], settings["words"]
        kept = pd.Series(bool(settings["content_words"] or tags or not words), table.index)
        if settings["content_words"]:
            of_catalogue = {"cicero": "la", "macron": "fr"}.get(manifest["input"]["name"], "en")
            stopped = {"n't", *stopwords(settings["language"] or of_catalogue)}
            kept &= lower.map(lambda word: any(map(str.isalpha, word)) and word == word.strip("'"))
            kept &= ~lower.isin(stopped)
        if tags:
            kept &= table["tag"].isin(tags)
        listed, without = (
            lower.isin([word.lower().replace("’", "'") for word in own])
            for own in (words, settings["without"])
        )
        return table.assign(selected=(kept | listed) & ~without)

    def without_test(units: Arrays) -> Arrays:
        documents = stored.table("parts.parquet")["documents"].to_numpy()
        holders = pd.DataFrame(units["counts"] > 0).groupby(units["parts"]).sum().to_numpy()
        unknown, is_pooled = np.full(holders.shape, np.nan), len(units["parts"]) < documents.sum()
        return units | {
            "shuffled": np.array(len(units["parts"])),
            "holders": unknown if is_pooled else holders,
            "documents": documents,
            "was_tested": np.array(False),
            "p": unknown,
            "q": unknown,
            "direction": np.zeros(holders.shape, np.int8),
        }

    changes: dict[str, Change] = {
        "part-words.parquet": with_selected,
        "part-counts.npz": without_test,
    }
    for name in ("part-partners-by-count.npz", "part-partners-by-attention.npz"):
        changes[name] = lambda partners: partners | {"shared": partners["totals"][:0]}
    return stored.changed(manifest | {"outdated": outdated}, changes)


def _with_highest_suggested(clusters: Arrays) -> Arrays:
    """Format 2 suggested the number of clusters, from 2 up, with the highest silhouette."""
    return clusters | {"suggested": clusters["silhouettes"].argmax(axis=-1).astype(np.int8) + 2}


def _each_counted(items: pd.DataFrame) -> pd.DataFrame:
    return items.assign(counted_as=items["row"])


def _may_have_counted_copies(stored: StoredResult, manifest: Record) -> bool:
    """Finding copies is too slow for opening a result. The catalogue's sets are known to have none.

    The exception is the sentences of yahoo-topics, taken as texts.
    """
    source, settings = manifest["input"], manifest["settings"]
    if stored.study == "depth":
        return any("Pairs drawn from the training text" in note for note in manifest["notes"])
    if source["in_catalogue"]:
        return (source["name"], settings.get("unit")) == ("yahoo-topics", "text")
    if stored.study in ("attention", "counted"):
        return source["documents"] > 1 and (settings.get("by") or not settings.get("counts_only"))
    return stored.study in ("layers", "comparison", "ranking", "pruning", "senses")


def _from_format_2(stored: StoredResult) -> StoredResult:
    stored = _with_untested_parts(stored)
    manifest: Record = deepcopy(dict(stored.manifest))
    outdated = list(stored.outdated)
    is_of_tokens = manifest["settings"].get("unit") == "token"
    if stored.models and (stored.study in ("pruning", "senses", "attention") or is_of_tokens):
        outdated.append(
            "It was measured on rejoined text: the corpus's words put together again, without "
            "their line breaks and spacing. Today the model reads the text as it is written."
        )
    if _may_have_counted_copies(stored, manifest):
        outdated.append(
            "If its input has copies or near copies, each was taken for new evidence, which can "
            "flatter a score. Today a group of them counts once."
        )
    changes: dict[str, Change] = {"text.npz": _with_text, "uses.parquet": _with_last_position}
    if stored.study == "layers":
        changes["words.parquet"] = _each_counted
    if stored.study == "senses":
        changes["clusters.npz"] = _with_highest_suggested
        outdated.append(
            "It suggests the number of clusters with the highest silhouette, which one use can "
            "change. Today it is the fewest that resampling cannot tell from the best."
        )
    return stored.changed(manifest | ({"outdated": outdated} if outdated else {}), changes)


def _from_format_3(stored: StoredResult) -> StoredResult:
    """Format 3 ranked only on labels, standardised every candidate, and stored each one's map."""
    if stored.study != "ranking":
        return stored
    manifest: Record = deepcopy(dict(stored.manifest))
    scores = stored.table("candidates.parquet")["uncorrected"]
    manifest["settings"] |= {"task": "labels", "query_prompt": None, "document_prompt": None}
    manifest |= {
        "metric": "neighbour agreement",
        "neighbours_used": None,
        "highest": int(scores.to_numpy().argmax()) + 1,
        "as_good_if": "not shown to be below it",
        "map_method": "the first two principal components",
        "first_over_lexical": manifest.pop("first_over_tfidf"),
        "outdated": [
            *stored.outdated,
            "What it calls a stock model was standardised first, and it could advise a candidate "
            "that was several points worse than the best. No projection was tried.",
        ],
    }

    def with_forms(table: pd.DataFrame) -> pd.DataFrame:
        usual = table[table["usual"]].reset_index().set_index("model")
        of_usual = usual["index"].map(width_of)
        widths = [width_of(at) or of_usual[model] for at, model in enumerate(table["model"])]
        gain = table["score"] - table["model"].map(usual["score"])
        return table.assign(
            form="standardised",
            width=widths,
            projection=False,
            gain=gain,
            gain_low=np.nan,
            gain_high=np.nan,
        )

    def width_of(at: int) -> int:
        name = f"candidate-{at + 1}.npz"
        return len(stored.arrays(name)["centre"]) if stored.has(name) else 0

    return stored.changed(manifest, {"candidates.parquet": with_forms})


def _from_format_4(stored: StoredResult) -> StoredResult:
    """Format 4 pruned only language models, with no repair, and kept scores with the choices."""
    if stored.study != "pruning":
        return stored
    manifest: Record = deepcopy(dict(stored.manifest))
    loss, parameters, speed_ups = map(manifest.pop, ("loss", "parameters", "speed_ups"))
    best = stored.table("choices.parquet").query("chosen").sort_values("count")
    sizes = pd.DataFrame(
        {
            "dropped": [[], *map(list, best["layers"])],
            "method": ["", *best["method"]],
            "repair": "none",
            "parameters": parameters,
            "speed_up": [1.0, *speed_ups],
            "speed_low": np.nan,
            "speed_high": np.nan,
        }
    )
    losses = loss + np.vstack([np.zeros(3), best[["increase", "low", "high"]]])
    scores = pd.DataFrame(np.exp(np.fmin(losses, 700)), columns=["score", "low", "high"])
    scores = scores.assign(count=sizes.index, data="held-out")
    variants = {"whole": scores[:1], "small": scores[1:], "unrepaired": scores[1:]}
    scores = pd.concat(
        [own.assign(variant=name) for name, own in variants.items()], ignore_index=True
    )
    manifest["model"]["kind"] = manifest["model"]["kind"].replace("encoder", "masked")
    manifest["settings"]["repair"] = False
    manifest |= {"against": [], "metric": "perplexity", "test": None, "texts": {}}
    manifest["outdated"] = [
        *stored.outdated,
        "Its search could not undo a choice, and so may have missed better layers to drop. Today "
        "it tries swaps, and can repair the layers that are kept.",
    ]
    changed = stored.changed(manifest, {})
    return changed.with_file("sizes.parquet", sizes).with_file("scores.parquet", scores)


_STEPS = (_from_format_1, _from_format_2, _from_format_3, _from_format_4)
FORMAT = len(_STEPS) + 1


def migrate(stored: StoredResult) -> StoredResult:
    for step in _STEPS[max(0, int(stored.manifest["format"]) - 1) :]:
        stored = step(stored)
    return stored.changed({**stored.manifest, "format": FORMAT}, {})
