"""From whole texts to their pooled hidden states. sentence-transformers does the pooling."""

from collections.abc import Sequence
from typing import Any

from sentence_transformers.sentence_transformer.modules import Pooling
from torch import Tensor

from ...arrays import Arrays, Floats, Integers
from ...inputs.items.item_set import Item
from ..loading import networks, sentence_models
from ..options import OWN_POOLING, POOLINGS
from ..plan import Plan
from ..running.model import Inputs, Model
from ..tokenising.alignment import MODEL_INPUTS
from .encoder import Encoder

_NEUTRAL_PROMPTS = ("\n", ". ")  # The second is for a tokenizer that drops line breaks.
_UNREADABLE = "has no token that this model knows. Check its characters."


class TextEncoder(Encoder):
    """A text has a vector for each of `facts["poolings"]`. They include special tokens.

    A sentence-transformers model tokenises and prompts its texts itself. If its embedding is more
    than one pooling, the `usual` array has that too. A plain decoder's first position holds a far
    longer vector than any other, so a neutral prompt takes it, and is not pooled.
    """

    def __init__(
        self,
        model: Model,
        as_if_cut: bool = False,
        plan: Plan | None = None,
        role: str | None = None,
        prompt: str | None = None,
    ) -> None:
        """A `role` is query or document. A `prompt` takes the place of the model's default one."""
        super().__init__(model, as_if_cut, plan)
        own, pools_prompt, prompts, is_simple = ["mean"], not model.is_causal, {}, True
        neutral = next(filter(self._count_tokens, _NEUTRAL_PROMPTS)) if model.is_causal else ""
        self._role, self._prompt = role, prompt or neutral
        if pipeline := model.pipeline:
            own, pools_prompt = sentence_models.pooling_of(pipeline)
            prompts = {name: text for name, text in pipeline.prompts.items() if text}
            default = prompts.pop(pipeline.default_prompt_name, "")
            self._prompt = default if prompt is None else prompt
            is_simple = sentence_models.is_one_pooling(pipeline)
        self.facts |= {
            "prompt": self._prompt,
            "has_own_prompt": bool(self._prompt if pipeline else prompt),
            "pools_prompt": pools_prompt,
            "unused_prompts": [] if role or prompt else list(prompts),
            "poolings": list(dict.fromkeys([*POOLINGS, *own])),
            "default_pooling": own[0],
            "usual_pooling": own[0] if is_simple else OWN_POOLING,
            "similarity": "dot" if pipeline and pipeline.similarity_fn_name == "dot" else "cosine",
        }
        if pipeline and not isinstance(pipeline[1], Pooling):  # A convolution reads the padding.
            model.can_pad = self.facts["ignores_padding"] = False
        modes = [sentence_models.POOLING_MODES[name] for name in self.facts["poolings"]]
        self._pooling = Pooling(1, modes, include_prompt=False)

    def _count_tokens(self, prompt: str) -> int:
        """Count a prompt's tokens, with any special token before it but not one after it."""
        tokenizer = self.model.tokenizer
        ids = tokenizer(prompt)["input_ids"]
        return len(ids) - (ids[-1] in tokenizer.all_special_ids) if ids else 0

    def tokenise(
        self, texts: list[str], whole: bool = False
    ) -> tuple[list[Inputs], dict[str, Any]]:
        """Each text's inputs, cut to the model's length unless `whole`, and what they all share."""
        options: dict[str, Any] = {"padding": False}
        options |= {"truncation": False, "max_length": None} if whole else {}
        if pipeline := self.model.pipeline:
            as_lists = {"text": options, "common": {"return_tensors": None}}
            role = {"task": self._role} if self._role else {}
            features = dict(
                pipeline.preprocess(texts, self._prompt, processing_kwargs=as_lists, **role)
            )
        else:
            options = {"truncation": True, "max_length": self.model.max_length} | options
            found = self.model.tokenizer([self._prompt + text for text in texts], **options)
            features = {name: found[name] for name in MODEL_INPUTS if name in found}
        by_token = {name: rows for name, rows in features.items() if isinstance(rows, list)}
        inputs = [{name: rows[at] for name, rows in by_token.items()} for at in range(len(texts))]
        return inputs, {name: features[name] for name in features.keys() - by_token.keys()}

    def encode(self, items: Sequence[Item]) -> Arrays:
        texts = list(dict.fromkeys(item.context for item in items))
        inputs, shared = self.tokenise(texts)
        in_prompt = shared.get("prompt_length", 0) if shared else self._count_tokens(self._prompt)
        left_out = 0 if self.facts["pools_prompt"] else in_prompt
        if self.model.is_causal and not self._as_if_cut:  # No norm will even out the lengths.
            left_out = max(left_out, 1)
        special = set(self.model.tokenizer.all_special_ids)
        usable = {
            text: one
            for text, one in zip(texts, inputs, strict=True)
            if set(one["input_ids"][left_out:]) - special
        }
        rows = list(usable.values())

        def run(model: Model, chosen: Integers) -> list[tuple[Floats, Floats]]:
            return self._run_batch(
                model, model.padded([rows[at] for at in chosen]) | shared, left_out
            )

        lengths = [len(one["input_ids"]) for one in rows]
        found = dict(zip(usable, self._in_batches(lengths, run), strict=True))
        cropped = self._cropped(dict(zip(usable, lengths, strict=True)))
        texts = [item.context for item in items]
        return self._entry(
            [found[text][0] for text in texts if text in found],
            usual=[found[text][1] for text in texts if text in found],
            counts=[len(self.facts["poolings"]) * (text in found) for text in texts],
            split=[False] * len(texts),
            cropped=[text in cropped for text in texts],
            problems=["" if text in found else _UNREADABLE for text in texts],
        )

    def _run_batch(
        self, model: Model, features: dict[str, Any], left_out: int
    ) -> list[tuple[Floats, Floats]]:
        """Each text's (poolings, layers, width), and its usual vector, which may be empty."""
        pooled = {"attention_mask": features["attention_mask"], "prompt_length": left_out}

        def pool(states: Tensor) -> Tensor:
            joined = self._pooling(pooled | {"token_embeddings": states})["sentence_embedding"]
            return joined.reshape(-1, states.shape[-1])

        states, output = self._read_layers(model, features, after_norm=pool)
        states = states.reshape(len(pooled["attention_mask"]), -1, *states.shape[1:])
        usual = states[:, 0, 0, :0]
        if output and self.facts["usual_pooling"] == OWN_POOLING:
            usual = (
                output["sentence_embedding"][:, : model.pipeline.truncate_dim].float().cpu().numpy()
            )
        return list(zip(states, usual, strict=True))

    def _cropped(self, lengths: dict[str, int]) -> set[str]:
        """Only the longest texts can have been cut short."""
        most = max(lengths.values(), default=0)
        longest = [text for text, length in lengths.items() if length == most]
        with networks.quietly():  # The tokenizer warns of texts that are too long.
            whole = self.tokenise(longest, whole=True)[0] if longest else []
        cut = {
            text for text, one in zip(longest, whole, strict=True) if len(one["input_ids"]) > most
        }
        if cut:
            self.facts["max_length"] = most
        return cut
