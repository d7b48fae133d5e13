"""What the Layers screens share: the result, its cut, and the way from a comparison to them."""

import streamlit as st

from core.figures.encodings import group_colours
from core.measures.groups import DEFAULT_LINKAGE, LINKAGES
from core.measures.stack import Cut
from core.store.stored import StoredResult
from core.studies.comparison import alone
from core.studies.comparison.result import ComparisonResult
from core.studies.layers.result import LayersResult

from .. import jobs, results
from ..page import frame, screens, text, url
from . import items

_TIED_TO_RESULT = ("groups", "height", "word", "layers", "compare")


def choose_result() -> tuple[LayersResult, Cut, list[StoredResult]]:
    """Return the chosen result, the chosen cut of its dendrogram, and every Layers result."""
    result, every = results.choose("layers", LayersResult, _TIED_TO_RESULT)
    _point_to_own_comparison(result)
    linkage = url.one("linkage", LINKAGES, DEFAULT_LINKAGE)
    cut = result.stack.cut(linkage, url.one("groups", range(1, len(result.layers) + 1), None))
    colours = group_colours(cut)
    with frame.side().container(gap="xxsmall"):
        text.small(f"Layer groups ({LINKAGES[linkage]})")
        text.chips((name, colours[g[0]]) for name, g in zip(cut.names, cut.groups, strict=True))
    items.list_skipped(result)
    return result, cut, every


def _point_to_own_comparison(shown: LayersResult) -> None:
    """Someone who ran several models together expects to find them on these screens too."""
    if (stored := results.own_last_seen("comparison")) is None:
        return
    if not shown.stored.in_gallery and shown.manifest["created"] > stored.manifest["created"]:
        return
    comparison = results.opened(stored, ComparisonResult)
    if not alone.results_for(comparison, [shown.stored]):
        why = f"This is “{shown.title}”. To see a model of your comparison here:"
        offer_each_model(comparison, frame.current(), why)


def offer_each_model(comparison: ComparisonResult, screen: screens.Screen, why: str) -> None:
    """For each model, link to its own result on this screen, or else offer to compute that."""
    found = alone.results_for(comparison, results.in_order(results.scan()[0], "layers"))
    with frame.secondary("alone", horizontal=True, vertical_alignment="center"):
        with st.container(width=400):
            text.callout(why, "info")
        for model, name in zip(comparison.models, comparison.names, strict=True):
            label = text.literal(name)
            if model in found:
                frame.link(screen, f"Open {label}", "arrow_forward", {"result": found[model].id})
            elif st.button(f"Run {label} alone", key=f"alone-{model}"):
                settings = alone.settings_for(comparison, model)
                jobs.start(f"{name} on {comparison.manifest['input']['name']}", settings)
                frame.go(screens.form_of("layers"))
