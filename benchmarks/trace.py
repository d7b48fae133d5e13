"""A first and a second sentence on GPT-2, through the worker that the app uses."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import transformers

from core.jobs.resident import Resident
from core.progress import silent
from core.studies.trace import views
from core.studies.trace.result import TraceResult
from core.studies.trace.settings import TraceSettings

from .rows import Row, require, timed

_MODEL = "openai-community/gpt2"
_SENTENCES = (
    "The first sentence also fits the lens",
    "The capital of Italy is the city of",
    "She poured the milk into a tall",
    "After the rain stopped, the children went out to",
    "Monday, Tuesday, Wednesday, Thursday,",
    "He could not open the door, because he had lost his",
)


def measure(device: str) -> Iterator[Row]:
    plain, worker = transformers.pipeline("text-generation", _MODEL, device=device), Resident()

    def trace(text: str) -> TraceResult:
        result = TraceResult(
            worker.run("trace", TraceSettings(text, _MODEL, device=device), silent)
        )
        list(views.report(result))
        return result

    (_, first), *later = (timed(partial(trace, text)) for text in _SENTENCES)
    worker.stop()
    result, seconds = later[-1][0], median(own for _, own in later)
    expected = plain(_SENTENCES[-1], max_new_tokens=1, do_sample=False)[0]["generated_text"]
    answer = result.answer(result.main_position)["text"]
    check = require(_SENTENCES[-1] + answer == expected, "the library's next token")
    yield Row(
        "Tracing a first sentence on GPT-2", f"{first:.0f} s", "", "", "60 s", first <= 60, ""
    )
    yield Row(
        "A later one, with its charts", f"{seconds:.2f} s", "", "", "1 s", seconds <= 1, check
    )
