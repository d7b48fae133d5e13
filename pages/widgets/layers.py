"""What the Layers screens share: the result, and its cut."""

import streamlit as st

from core import environment
from core.figures.encodings import group_colours
from core.measures.groups import DEFAULT_LINKAGE, LINKAGES
from core.measures.stack import Cut
from core.store.results import StoredResult
from core.studies.layers.measuring import add_missing_measures
from core.studies.layers.result import LayersResult

from . import frame, items, jobs, results, text, url

_TIED_TO_RESULT = ("groups", "height", "word", "layers", "compare")


def choose_result() -> tuple[LayersResult, Cut, list[StoredResult]]:
    """Return the chosen result, the chosen cut of its dendrogram, and every Layers result."""
    result, every = results.choose("layers", LayersResult, _TIED_TO_RESULT)
    linkage = url.one("linkage", LINKAGES, DEFAULT_LINKAGE)
    cut = result.stack.cut(linkage, url.one("groups", range(1, len(result.layers) + 1), None))
    colours = group_colours(cut)
    with frame.side().container(gap="xxsmall"):
        text.small(f"Layer groups ({LINKAGES[linkage]})")
        text.chips((name, colours[g[0]]) for name, g in zip(cut.names, cut.groups, strict=True))
    pooling = result.facts["model"].get("pooling", result.settings.pooling)
    words = f"{len(result.words):,} {result.unit}s; pooling: {pooling}."
    model = "{name} ({kind}), revision {revision:.8}.".format(**result.facts["model"])
    results.describe(result, [words, model], result.catalogue_entry)
    items.list_skipped(result)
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
