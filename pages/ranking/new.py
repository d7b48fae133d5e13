from typing import Any

import streamlit as st

from core.studies.ranking.settings import RankingSettings
from pages.widgets.inputs import forms, models, settings, starting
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
    "New ranking",
    "Bring labelled texts, queries with their documents, or scored pairs, to learn what "
    "should embed them.",
    "layers",
    "ranking",
)
with form:
    task = choose_task()
    prompts = ["query_prompt"]
    if task and task["task"] == "retrieval":
        prompts.append("document_prompt")
        with st.expander("Further documents to search"):
            further = forms.ask_for_files("A table of documents, or one on each line")
        task["documents"] = str(further[0]) if further else None
    named = models.choose_several("Models", SUGGESTED, SUGGESTED[:1])
    chosen = settings.ask(RankingSettings, "sample", *prompts, "precision", "device", "seed")
    chosen |= {name: chosen[name] or None for name in prompts}

    def plan(task: dict[str, Any]) -> starting.Planned:
        asked = RankingSettings(**task, models=named, **chosen)
        models.check(asked, named)
        return asked.subject(asked.source.name), asked

    starting.offer(task, plan, "" if named else "Choose a model first.")
