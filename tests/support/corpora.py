from itertools import starmap

import numpy as np

from core.inputs.corpora.building import from_documents
from core.inputs.text.documents import Document, Turn
from core.studies.attention.counts.text import Text

CHAT_TEMPLATE = "{% for m in messages %}[CLS]{{ m.role }}\n{{ m.content }}[SEP]{% endfor %}"
SMALL_MODEL = {"width": 16, "window": 6, "steps": 40}


def patterned_text(sentences=400, seed=0):
    """Each adjective goes with one noun, and each verb with one adverb."""
    generator = np.random.default_rng(seed)
    things = ["red fox", "old king", "tall tree", "null </script>", "café noir"]
    deeds = ["runs fast", "sleeps well", "falls down", "sings loudly"]
    return " ".join(
        f"the {generator.choice(things)} {generator.choice(deeds)} ." for _ in range(sentences)
    )


def random_text(sizes, vocabulary, seed=0):
    ids = np.random.default_rng(seed).integers(0, vocabulary, sum(sizes)).astype(np.int32)
    return Text(ids, np.cumsum([0, *sizes]))


def documents_of(text):
    return [part.tolist() for part in np.split(text.ids, text.bounds[1:-1])]


def corpus_of(*texts):
    return from_documents("texts", (Document.of(str(n), text) for n, text in enumerate(texts)))


def chats_of(*conversations):
    """Each conversation is a list of a role and its words."""
    numbered = enumerate(conversations)
    return from_documents(
        "chats", (Document.of_turns(str(n), [*starmap(Turn, turns)], {}) for n, turns in numbered)
    )
