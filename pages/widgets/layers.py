"""What the Layers screens share: the result, its cut, and the word being followed."""

from typing import Any

import pandas as pd
import streamlit as st

from core import environment
from core.figures.encodings import group_colours
from core.inputs import catalogue
from core.measures.groups import DEFAULT_LINKAGE, LINKAGES
from core.measures.stack import Cut
from core.store.results import StoredResult
from core.studies.layers.measuring import add_missing_measures
from core.studies.layers.result import LayersResult

from . import frame, jobs, results, sources, text, url

_TIED_TO_RESULT = ("groups", "height", "word", "layers", "compare")
_MAX_SENTENCES = 5


def choose_result() -> tuple[LayersResult, Cut, list[StoredResult]]:
    """Return the chosen result, the chosen cut of its dendrogram, and every Layers result."""
    result, every = results.choose("layers", LayersResult, _TIED_TO_RESULT)
    linkage = url.one("linkage", LINKAGES, DEFAULT_LINKAGE)
    cut = result.stack.cut(linkage, url.one("groups", range(1, len(result.layers) + 1), None))
    colours = group_colours(cut)
    with frame.side().container(gap="xxsmall"):
        text.small(f"Layer groups ({LINKAGES[linkage]})")
        text.chips((name, colours[g[0]]) for name, g in zip(cut.names, cut.groups, strict=True))
    words = f"{len(result.words):,} words; subwords pooled by {result.settings.pooling}."
    model = "{name} ({kind}), revision {revision:.8}.".format(**result.facts["model"])
    results.describe(result, [words, model], result.catalogue_entry)
    if skipped := result.manifest["skipped"]:
        with frame.side().expander(f"Skipped rows ({len(skipped):,})"):
            st.dataframe(pd.DataFrame(skipped), hide_index=True)
    _offer_updates(result)
    return result, cut, every


def _offer_updates(result: LayersResult) -> None:
    """Offer what a result from an earlier release lacks."""
    if not result.is_complete:
        jobs.offer_to_correct_first_position(result)
    elif result.missing_measures and (environment.read_only() or not result.can_add_measures):
        jobs.offer_recompute(result, "the newer measures, such as neighbour agreement")
    elif result.missing_measures:
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Compute the new measures", type="primary"):
                with st.spinner("Measuring the stored vectors"):
                    add_missing_measures(result)
                st.rerun()
            text.small(
                "This result is older than some measures, such as neighbour agreement, which "
                "gives a sounder best layer than k-means. They need no model."
            )


def follow(mark: dict[str, Any]) -> None:
    url.write("word", int(mark["row"]))


def choose_word(result: LayersResult, width: int) -> int | None:
    """A search box over the words. Returns the chosen one's row."""
    words = result.words
    names = {
        row: f"{word[:40]} ({f'{label[:30]}, ' if label else ''}row {row})"
        for row, word, label in zip(
            *(words[c].tolist() for c in ("row", "word", "label")), strict=True
        )
    }
    return url.search("Find a word", "word", names, width)


def show_sentences(result: LayersResult, row: int) -> None:
    """Show the row's sentence, then other sentences with the same word."""
    if (contexts := result.contexts()) is None:
        _offer_sentences(result, row)
        return
    words = result.words.assign(context=contexts)
    spelling = words["word"].str.casefold()
    same = words[spelling == spelling[words["row"] == row].item()]
    same = same.sort_values("row", key=lambda rows: rows != row, kind="stable")
    with st.container(gap=None):
        for word in same.head(_MAX_SENTENCES).to_dict("records"):
            note = " · ".join(filter(None, [word["label"], f"row {word['row']}", word["source"]]))
            text.sentence(word["context"], word["start"], word["end"], note)
        if len(same) > _MAX_SENTENCES:
            text.small(f"And {len(same) - _MAX_SENTENCES:,} more rows with this word.")


def _offer_sentences(result: LayersResult, row: int) -> None:
    word = result.words[result.words["row"] == row].iloc[0]
    if (entry := result.catalogue_entry) is None:
        text.small(f"This copy was published without its sentences. “{word['word']}” is row {row}.")
        return
    text.small(
        f"“{word['word']}” comes from {word['source']}. Its sentence is public data that does not "
        "ship with Layerscope."
    )
    if environment.read_only():
        text.small("Run Layerscope on your own machine to fetch it, or open a result on starter.")
    elif catalogue.built(entry):
        text.small("The word set has changed since. Run the analysis again to see its sentences.")
    else:
        sources.offer_fetch("Fetch the sentences", lambda: catalogue.load_words(entry.name))
