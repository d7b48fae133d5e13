"""One prompt, answered by the original model and by the smaller one."""

from collections.abc import Callable
from functools import partial

from ...errors import LayerscopeError
from ...models import estimates
from ...models.options import BLANK
from ...models.plan import Plan
from ...models.running.model import Model
from ...models.running.outputs import load_to_cut
from ...models.running.predictions import likeliest
from ...models.tokenising.passages import Excerpt, to_continue
from ...progress import Progress
from .result import PruningResult
from .saving import checkpoint_of, with_weights

_NEW_TOKENS, _LONGEST_PROMPT, _FILLERS = 30, 200, 5


def answer(result: PruningResult, prompt: str, drop: int, progress: Progress) -> dict[str, str]:
    """A decoder continues the prompt, and an encoder fills its blank. Returns each model's text."""
    is_decoder = result.kind == "decoder"
    if not result.is_language_model:
        raise LayerscopeError(f"{result.id} is not of a language model, and takes no prompt.")
    if not prompt.strip() or (not is_decoder and prompt.count(BLANK) != 1):
        blank = "" if is_decoder else f", with {BLANK} once, in place of a word"
        raise LayerscopeError(f"Write a prompt{blank}.")
    plans = {
        "whole": Plan.first(result.depth),
        "smaller": with_weights(result, drop, progress).plan(drop),
    }
    checkpoint = checkpoint_of(result, result.settings.precision)
    estimates.announce([estimates.estimate(checkpoint, tokens=None, with_head=True)])
    progress("Loading the model", 0, 0)
    model, answers = load_to_cut(checkpoint, "auto"), {}
    for name, plan in plans.items():
        report = partial(progress, f"Running the {name} model")
        if is_decoder:
            answers[name] = _continued(model, prompt, plan, report)
        else:
            answers[name] = _filled(model, prompt, plan)
    return answers


def _continued(model: Model, prompt: str, plan: Plan, report: Callable[[int, int], None]) -> str:
    """Take the likeliest token each time."""
    tokenizer = model.tokenizer
    ids = to_continue(tokenizer, Excerpt(prompt), _LONGEST_PROMPT + 1, _LONGEST_PROMPT + 1).ids
    _require_short(model, ids)
    count = min(_NEW_TOKENS, model.max_length - len(ids) + 1)
    for done in range(count):
        report(done, count)
        ids = ids + likeliest(model, ids, len(ids) - 1, plan, 1)
        if ids[-1] == tokenizer.eos_token_id:
            break
    return tokenizer.decode(ids[1:], skip_special_tokens=True)


def _filled(model: Model, prompt: str, plan: Plan) -> str:
    tokenizer = model.tokenizer
    ids = tokenizer(
        prompt.replace(BLANK, tokenizer.mask_token), split_special_tokens=False
    ).input_ids
    _require_short(model, ids)
    fillers = likeliest(model, ids, ids.index(tokenizer.mask_token_id), plan, _FILLERS)
    words = " | ".join(tokenizer.decode([token]).strip() for token in fillers)
    return prompt.replace(BLANK, f"[{words}]")


def _require_short(model: Model, ids: list[int]) -> None:
    if len(ids) > (longest := min(_LONGEST_PROMPT, model.max_length)):
        raise LayerscopeError(f"The prompt is over {longest} tokens. Shorten it.")
