"""The prompts of queries and documents, for models whose cards alone state them."""

import re
from collections.abc import Mapping

from ..loading import files
from ..loading.checkpoints import Checkpoint, short_name

_DECLARED = {"query": ("query",), "document": ("document", "passage", "corpus")}
# A pattern for the model's name, and its prompts for a query and for a document.
_ON_CARDS = (
    (r"(multilingual-)?e5-(small|base|large)(-v2|-unsupervised)?", "query: ", "passage: "),
    (
        r"bge-(small|base|large)-en(-v1\.5)?",
        "Represent this sentence for searching relevant passages: ",
        "",
    ),
    (r"bge-(small|base|large)-zh(-v1\.5)?", "为这个句子生成表示以用于检索相关文章：", ""),
    (r"nomic-embed-text-v.*|modernbert-embed-(base|large)", "search_query: ", "search_document: "),
)


def prompt_for(role: str, checkpoint: Checkpoint, declared: Mapping[str, str]) -> str | None:
    """The prompt that the model `declared` for this role, or else the one on its card, if any.

    A folder may have any name, so its card is read for the prompts themselves.
    """
    if any(declared.get(name) for names in _DECLARED.values() for name in names):
        return next(filter(None, map(declared.get, _DECLARED[role])), "")
    path = files.fetch(checkpoint, "README.md") if checkpoint.is_folder else None
    card = path.read_text("utf-8", errors="replace") if path else ""
    name = short_name(checkpoint.source).casefold()
    by_name = (prompts for pattern, *prompts in _ON_CARDS if re.fullmatch(pattern, name))
    by_card = (
        prompts
        for _, *prompts in _ON_CARDS
        if all(re.search(rf"(?<!\w){re.escape(one.strip())}", card) for one in prompts)
    )
    prompts = next(by_name, None) or next(by_card, None)
    return dict(zip(_DECLARED, prompts, strict=True))[role] if prompts else None
