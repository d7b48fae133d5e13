"""Downloading a layer's word vectors."""

from core.export.spreadsheet import to_csv
from core.studies.layers.result import LayersResult

from . import display, frame, jobs, layers, url


def offer_vectors(result: LayersResult) -> None:
    layer = layers.current_layer(result)
    notes = dict.fromkeys(result.best_layers, " (tied)") | dict.fromkeys(
        result.best_layers[:1], " (best)"
    )
    with frame.secondary("vectors"), display.widget_row():
        names = {n: f"Layer {n}{notes.get(n, '')}" for n in result.layers}
        url.select("Word vectors of", "layer", names, layer, 170)
        if result.has_vectors(layer):
            display.download(
                "Download the vectors as CSV",
                lambda: to_csv(result.word_vectors(layer).reset_index()),
                f"{result.id}-vectors-{layer}.csv",
                "text/csv",
            )
        else:
            jobs.offer_recompute(result, "these vectors")
