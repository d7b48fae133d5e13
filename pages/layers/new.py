from core.models.loading.checkpoints import PRESETS, UNTRAINED, short_name
from core.studies.comparison.settings import ComparisonSettings
from core.studies.layers.settings import LayersSettings
from pages.widgets.inputs import models, problems, settings, starting
from pages.widgets.inputs.item_input import Choice, choose_items
from pages.widgets.page import text

RANDOM = "The same model, untrained"

form, _ = starting.layout(
    "See which layers behave alike",
    "Bring words, texts or a corpus. Add a second model to see where the two differ, as after "
    "fine-tuning.",
    "layers",
    "comparison",
)
with form:
    items = choose_items()
    model = models.ask_for_one(PRESETS[0])
    suggested = [RANDOM, *(name for name in PRESETS if name != model)]
    others = models.choose_several("Compare it with (optional)", suggested)
    if others:
        problems.place_for(model="")
    named = list(
        dict.fromkeys([model, *(UNTRAINED + model if one == RANDOM else one for one in others)])
    )
    of_one_model = () if named[1:] else ("embedding_layer", "standardise")
    shared = ("pooling", "sample", "precision", "device", "seed")
    chosen = settings.ask(LayersSettings, *shared, *of_one_model)
    if named[1:]:
        text.small(
            "A comparison matches the models' layers. For one model's groups of layers and its "
            "best layer, run it alone."
        )

    def plan(items: Choice) -> starting.Planned:
        asked = (
            ComparisonSettings(**items, models=named, **chosen)
            if named[1:]
            else LayersSettings(**items, model=model, **chosen)
        )
        models.check(asked, named)
        return f"{' and '.join(map(short_name, named))} on {asked.source.name}", asked

    starting.offer(items, plan)
