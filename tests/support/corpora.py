import numpy as np

from core.studies.attention.text import Text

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
