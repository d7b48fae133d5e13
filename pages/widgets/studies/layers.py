"""What the Layers screens share: the result, and its cut."""

from core.figures.encodings import group_colours
from core.measures.groups import DEFAULT_LINKAGE, LINKAGES
from core.measures.stack import Cut
from core.store.stored import StoredResult
from core.studies.layers.result import LayersResult

from .. import results
from ..page import frame, text, url
from . import items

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
    items.list_skipped(result)
    return result, cut, every
