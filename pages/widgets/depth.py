"""What the Depth screens share: the sweep, its scores, and the language pair."""

import pandas as pd
import streamlit as st

from core.store.results import StoredResult
from core.studies.depth import sentences
from core.studies.depth.noise import Scores
from core.studies.depth.result import STUDY, DepthResult

from . import frame, results, text, url
from .frame import NothingMoreToShow

_TIED_TO_RESULT = ("pair", "first", "second", "parameters", "speed")


def _read(stored: StoredResult) -> tuple[DepthResult, Scores]:
    result = DepthResult(stored)
    return result, Scores(result)


def opened(stored: StoredResult) -> tuple[DepthResult, Scores]:
    return results.opened(stored, _read)


def choose_sweep() -> tuple[DepthResult, Scores]:
    stored, _ = results.choose(STUDY, _TIED_TO_RESULT)
    result, scores = opened(stored)
    if state := sentences.progress(result):
        with frame.side():
            text.callout(state, "info")
            if result.pending and not stored.in_gallery:
                st.button("Look again", icon=":material/refresh:")
    results.record(stored, _facts(result))
    return result, scores


def _facts(result: DepthResult) -> list[str]:
    manifest, entry = result.stored.manifest, result.catalogue_entry
    used = manifest["recipe"] | {"precision": None}  # Each cell has its own, stated below.
    used |= {"batch_sentences": None} if used.get("batch_tokens") else {}
    recipe = ", ".join(f"{k.replace('_', ' ')} {v}" for k, v in used.items() if v is not None)
    timing = manifest["timing"]
    stated = ("precision", "bleu_signature", "chrf_signature")
    return [
        *([f"{entry.description}. {entry.credit}"] if entry else []),
        *(
            f"{pair}: {n['train']:,} training, {n['dev']:,} dev and {n['test']:,} test pairs; "
            f"{sum(n['dropped'].values()) + n['too_long']:,} dropped; {n['test_in_training']:,} "
            "test pairs also in training."
            for pair, n in result.pairs.items()
        ),
        f"Every cell: {recipe}.",
        f"Speeds are on {timing['device']}; threads: {timing['threads']}.",
        *dict.fromkeys(
            f"{k.replace('_', ' ')}: {r[k]}" for r in result.records for k in stated if k in r
        ),
    ]


def choose_pair(result: DepthResult) -> str:
    return url.select(
        "Languages", "pair", {p: p for p in result.pairs}, next(iter(result.pairs)), 110
    )


def scored_designs(scores: Scores, pair: str, least: int) -> pd.DataFrame:
    """Ends the screen if there are too few."""
    designs = scores.designs[scores.designs["pair"] == pair]
    if len(designs) < least:
        message = f"Scored cells of different shapes in {pair}: {len(designs)}. This needs {least}."
        text.callout(message, "info")
        raise NothingMoreToShow
    return designs
