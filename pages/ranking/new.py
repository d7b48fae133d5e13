from core.studies.ranking.settings import UNITS, RankingSettings
from pages.widgets.inputs import models, settings, starting
from pages.widgets.inputs.item_input import Choice, choose_items

SUGGESTED = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "sentence-transformers/all-mpnet-base-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "intfloat/e5-small-v2",
    "google-bert/bert-base-uncased",
    "answerdotai/ModernBERT-base",
    "HuggingFaceTB/SmolLM2-135M",
)

form, _ = starting.layout(
    "New ranking",
    "Choose labelled words or texts and some models, to learn what should embed them.",
    "layers",
    "ranking",
)
with form:
    items = choose_items(UNITS[::-1])
    named = models.choose_several("Models", SUGGESTED, SUGGESTED[:1])
    chosen = settings.ask(RankingSettings, "sample", "precision", "device", "seed")

    def plan(items: Choice) -> starting.Planned:
        asked = RankingSettings(**items, models=named, **chosen)
        models.check(asked, named)
        return asked.subject(asked.source.name), asked

    starting.offer(items, plan, "" if named else "Choose a model first.")
