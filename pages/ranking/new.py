from typing import Any

from core.studies.ranking.settings import RankingSettings
from pages.widgets.inputs import forms, models, problems, settings, starting
from pages.widgets.inputs.task_input import choose_task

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
    "Choose an embedding",
    "Bring your task. Every layer of each model is tried on it, and you can save the best.",
    "ranking",
)
with form:
    task = choose_task()
    named = models.choose_several("Models to try", SUGGESTED, SUGGESTED[:1])
    problems.place_for(model="")
    if not named:
        problems.need("choose a model")
    prompts = ["query_prompt"]
    if task and task["task"] == "retrieval":
        prompts.append("document_prompt")
        with forms.more():
            label = "Further documents to search: a table, or one on each line"
            further = forms.ask_for_files(label, "documents")
        task["documents"] = str(further[0]) if further else None
    chosen = settings.ask(RankingSettings, "sample", *prompts, "precision", "device", "seed")

    def plan(task: dict[str, Any]) -> starting.Planned:
        asked = RankingSettings(**task, models=named, **chosen)
        models.check(asked, named)
        return asked.subject(asked.source.name), asked

    starting.offer(task, plan)
