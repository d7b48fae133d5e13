"""Loading a pretrained network and its tokenizer, and refusing those that are incomplete."""

import copy
import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel

from ...errors import LayerscopeError, describe_os_error
from ..hardware.devices import has_bfloat16
from ..hardware.failures import first_line, if_out_of_memory
from . import adapters, blockwise, files, kinds
from .checkpoints import Checkpoint
from .weights import check_head, check_weights_match, no_head_error

PROCESSOR_FILES = (
    *("processor_config.json", "preprocessor_config.json", "video_preprocessor_config.json"),
    "chat_template.json",
)
_DEFAULT_MAX_LENGTH = 512
_log = logging.getLogger(__name__)


def build_skeleton(
    checkpoint: Checkpoint, with_head: bool = False, config: Any = None, **settings: Any
) -> Any:
    """Build the network on the meta device, with no weights. Only its config.json is downloaded."""
    name = checkpoint.source
    with explaining_failure(checkpoint):
        config = copy.deepcopy(config) or AutoConfig.from_pretrained(
            files.folder_of(checkpoint), trust_remote_code=False
        )
        if checkpoint.base:
            adapters.add_head(checkpoint, config)
        kind = kinds.kind_of(config, with_head)
        if with_head and (kind == "embedder" or getattr(config, "is_encoder_decoder", False)):
            raise no_head_error(name)
        with torch.device("meta"):
            loader = (
                kinds.CLASSIFIERS.get(kind, kinds.head_loader(config)) if with_head else AutoModel
            )
            skeleton = loader.from_config(config, trust_remote_code=False, **settings)
    if studied_part(skeleton).main_input_name != "input_ids":
        raise LayerscopeError(f'The model "{name}" does not read text. Choose a language model.')
    return skeleton


def kind_of(checkpoint: Checkpoint) -> kinds.Kind:
    """What its users run it as. A decoder that was saved without its head may have a tied one."""
    config = build_skeleton(checkpoint).config
    kind = kinds.kind_of(config, with_head=kinds.is_causal(config) or not config.architectures)
    has_modules = files.fetch_optional(checkpoint, "modules.json")
    return "embedder" if has_modules and not is_saved_as_cross_encoder(checkpoint) else kind


def is_saved_as_cross_encoder(checkpoint: Checkpoint) -> bool:
    """By sentence-transformers. A plain model that is already downloaded needs no network."""
    if not files.fetch_optional(checkpoint, "modules.json"):
        return False
    saved = files.read_json(checkpoint, "config_sentence_transformers.json")
    return saved.get("model_type") == "CrossEncoder"


def studied_part(whole: Any) -> Any:
    """An encoder-decoder's encoder, or else the whole network."""
    return whole.get_encoder() if hasattr(whole, "decoder") and hasattr(whole, "encoder") else whole


def text_part(network: Any) -> Any:
    """The innermost model that takes tokens through blocks: with no head, and no vision tower."""
    inner = [one for one in network.modules() if isinstance(one, PreTrainedModel)]
    readers = (one for one in reversed(inner) if one.main_input_name == "input_ids")
    embeddings = network.get_input_embeddings()
    return next(
        (one for one in readers if embeddings in one.modules() and blockwise.block_lists(one)),
        network,
    )


def working_precision(checkpoint: Checkpoint, device: str) -> str:
    """bfloat16 if it is asked for and the device has it, since emulating it is far too slow."""
    return "bfloat16" if checkpoint.precision == "bfloat16" and has_bfloat16(device) else "float32"


def is_mapped(checkpoint: Checkpoint, size: int) -> bool:
    """Whether weights of so many bytes are left on disk. Made or merged ones cannot be."""
    return blockwise.is_large(size) and not (
        checkpoint.is_untrained or files.has_adapter(checkpoint)
    )


def stored_tensors(checkpoint: Checkpoint) -> dict[str, torch.Tensor]:
    """Those in the safetensors format, which are not read until they are used."""
    weights = files.fetch_weights(checkpoint)
    return blockwise.map_tensors(file for file in weights if file.suffix == ".safetensors")


def stored_type(checkpoint: Checkpoint) -> torch.dtype | str:
    return blockwise.commonest_type(stored_tensors(checkpoint))


def load(checkpoint: Checkpoint, skeleton: Any, device: str) -> tuple[Any, bool]:
    """Give a skeleton its weights. Also say whether they are read from disk a block at a time."""
    size = blockwise.count_parameters(studied_part(skeleton)) * skeleton.dtype.itemsize
    dtype, mapped = skeleton.dtype, is_mapped(checkpoint, size)
    with explaining_failure(checkpoint):
        if checkpoint.is_untrained:
            torch.manual_seed(0)
            whole = type(skeleton)(skeleton.config).to(dtype)
        elif mapped:
            as_stored = pretrained(checkpoint, skeleton, stored_type(checkpoint))
            whole = blockwise.fill(skeleton, as_stored, stored_tensors(checkpoint))
        else:
            whole = pretrained(checkpoint, skeleton, dtype)
    network = studied_part(whole).eval()
    network.config.use_cache = network.config.get_text_config().use_cache = False
    is_blockwise = mapped and not blockwise.fits_on_card(size, device)
    with if_out_of_memory(
        f'The model "{checkpoint.source}" takes {size / 1e9:.1f} GB, and does not fit in the free '
        f"memory of {device}. Choose the device cpu, or a smaller model."
    ):
        if mapped:
            blockwise.place(network, device, dtype, is_blockwise)
        else:
            network.to(device)
    return network, is_blockwise


def pretrained(checkpoint: Checkpoint, skeleton: Any, dtype: torch.dtype | str) -> Any:
    """A network of the skeleton's class and configuration, with its weights checked."""
    files.fetch_weights(checkpoint)
    folder, merged = files.folder_of(checkpoint), None
    if files.has_adapter(checkpoint):
        merged = adapters.merged_weights(checkpoint, skeleton.config)
    whole, report = type(skeleton).from_pretrained(
        None if merged else folder,
        config=copy.deepcopy(skeleton.config),
        state_dict=merged,
        dtype=dtype,
        output_loading_info=True,
        ignore_mismatched_sizes=True,
    )
    if (body := whole.base_model) is not whole:
        check_head(checkpoint.source, whole, report)
    check_weights_match(checkpoint.source, body, studied_part(body), report)
    return whole


def load_tokenizer(checkpoint: Checkpoint, split_special_tokens: bool = True) -> Any:
    """In users' text, a special token such as [SEP] is read as the characters that spell it."""
    with explaining_failure(checkpoint):
        # The library would take one that it could not download for one that the model lacks.
        for name in ("tokenizer_config.json", "tokenizer.json", "chat_template.jinja"):
            files.fetch_optional(checkpoint, name)
        holder = files.holder_of(checkpoint, "tokenizer_config.json")
        tokenizer = AutoTokenizer.from_pretrained(
            files.folder_of(holder) if holder.is_folder and not holder.base else holder.source,
            revision=holder.revision,
            trust_remote_code=False,
            split_special_tokens=split_special_tokens,
        )
    # Where its files are missing, the library makes a tokenizer of special tokens alone.
    if len(tokenizer) <= len(set(tokenizer.all_special_ids)) + 1:
        raise LayerscopeError(
            f'The model "{checkpoint.source}" has no tokenizer. Save it to the same folder with '
            "tokenizer.save_pretrained."
        )
    return tokenizer


@contextmanager
def quietly() -> Iterator[None]:
    """The library reports every unused head, and draws bars. We check what matters ourselves."""
    library = transformers.logging
    verbosity, had_bars = library.get_verbosity(), library.is_progress_bar_enabled()
    library.set_verbosity_error()
    library.disable_progress_bar()
    try:
        yield
    finally:
        library.set_verbosity(verbosity)
        if had_bars:
            library.enable_progress_bar()


@contextmanager
def explaining_failure(checkpoint: Checkpoint) -> Iterator[None]:
    """Within this context, any failure to read a checkpoint becomes a message."""
    try:
        # A module draws weights as it is built, which must not use up the caller's random numbers.
        with quietly(), torch.random.fork_rng(devices=[]):
            yield
    except LayerscopeError:
        raise
    except Exception as error:  # Each file format and model family raises types of its own.
        _log.debug("Loading failed", exc_info=True)
        raise _cannot_load(checkpoint, error) from None


def needs_remote_code(name: str) -> LayerscopeError:
    return LayerscopeError(
        f'The model "{name}" needs remote code (trust_remote_code), which Layerscope never runs. '
        "Choose a model whose architecture is built into transformers."
    )


def _cannot_load(checkpoint: Checkpoint, error: Exception) -> LayerscopeError:
    name = checkpoint.source
    if "trust_remote_code" in str(error):
        return needs_remote_code(name)
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return LayerscopeError(f'The model "{name}" cannot be stored. {describe_os_error(error)}')
    cause = first_line(error)
    if "above report" in cause:  # That report is not shown.
        cause = "its weights do not fit the architecture in its config.json"
    return LayerscopeError(
        f'The model "{name}" cannot be loaded: {cause}. Check that it is a language model whose '
        "weights and tokenizer are all there; if a download was cut off, run it again."
    )


def max_length(body: Any, tokenizer: Any) -> int:
    """The most tokens that both the `text_part` and its tokenizer accept."""
    config = body.config.get_text_config()
    positions = getattr(config, "max_position_embeddings", 0) or getattr(config, "max_seq_len", 0)
    embedding = getattr(getattr(body, "embeddings", None), "position_embeddings", None)
    if (padding := getattr(embedding, "padding_idx", None)) is not None:
        positions -= padding + 1  # Such a model numbers its positions from after that index.
    stated = [n for n in (positions or 0, tokenizer.model_max_length) if 0 < n < 10**8]
    return int(min(stated, default=_DEFAULT_MAX_LENGTH))
