"""From whole texts to their pooled hidden states, token for token as sentence-transformers does."""

from collections.abc import Sequence

from ...arrays import Arrays
from ...inputs.items.item_set import Item
from ..loading.checkpoints import Checkpoint
from ..loading.sentence_models import SentenceModel
from ..options import Reading
from ..running.runner import Selection
from ..tokenising.alignment import MODEL_INPUTS
from .encoder import Encoder

_NEUTRAL_PROMPTS = ("\n", ". ")  # The second is for a tokenizer that drops line breaks.
_UNREADABLE = "has no token that this model knows. Check its characters."


class TextEncoder(Encoder):
    """A text has a vector for each of the reading's poolings. They include special tokens.

    A decoder's first position holds a far longer vector than any other, so a neutral prompt takes
    it, and is not pooled. A sentence-transformers model is instead read as it was trained.
    """

    def __init__(
        self, checkpoint: Checkpoint, device: str, reading: Reading, own: SentenceModel
    ) -> None:
        super().__init__(checkpoint, device, reading)
        self._lower_case, is_decoder = own.lower_case, self._runner.architecture.is_causal
        self._max_length = min(self.model.max_length, own.max_length or self.model.max_length)
        self._prompt, pools_prompt = own.prompt, own.pools_prompt or not own.prompt
        if is_decoder and not own.is_declared:
            self._prompt, pools_prompt = next(filter(self._count_tokens, _NEUTRAL_PROMPTS)), False
        self._left_out = 0 if pools_prompt else self._count_tokens(self._prompt)
        if is_decoder and not reading.as_if_cut:  # No norm will even out the lengths.
            self._left_out = max(self._left_out, 1)
        self.facts |= {
            "max_length": self._max_length,
            "prompt": self._prompt,
            "pools_prompt": pools_prompt,
        }

    def _count_tokens(self, prompt: str) -> int:
        """Count a prompt's tokens, with any special token before it but not one after it."""
        tokenizer = self.model.tokenizer
        ids = tokenizer(prompt.lower() if self._lower_case else prompt)["input_ids"]
        return len(ids) - (ids[-1] in tokenizer.all_special_ids) if ids else 0

    def encode(self, items: Sequence[Item]) -> Arrays:
        texts = [item.context for item in items]
        tokenised = {text: self._tokenise(text) for text in texts}
        usable = {text: selection for text, (selection, _) in tokenised.items() if selection}
        states = dict(zip(usable, self._run(list(usable.values())), strict=True))
        return self._entry(
            [states[text] for text in texts if text in usable],
            counts=[len(self._reading.poolings) * (text in usable) for text in texts],
            split=[False] * len(texts),
            cropped=[tokenised[text][1] for text in texts],
            problems=["" if text in usable else _UNREADABLE for text in texts],
        )

    def _tokenise(self, text: str) -> tuple[Selection | None, bool]:
        """Give the tokens to pool, if the model knows any, and whether the end was cut off."""
        tokenizer = self.model.tokenizer
        written = (self._prompt + text).lower() if self._lower_case else self._prompt + text
        encoding = tokenizer(written)
        if is_cropped := len(encoding["input_ids"]) > self._max_length:
            encoding = tokenizer(written, truncation=True, max_length=self._max_length)
        ids = encoding["input_ids"]
        if set(ids[self._left_out :]) <= set(tokenizer.all_special_ids):
            return None, False
        inputs = {name: encoding[name] for name in MODEL_INPUTS if name in encoding}
        return Selection(inputs, list(range(self._left_out, len(ids)))), is_cropped
