import numpy as np

from tests.support.inputs import conllu


def tagged_corpus():
    """CoNLL-U with 12 lemmas of two forms each. A lemma's first letter gives its part of speech."""
    tags, generator = {"d": "DET", "n": "NOUN", "v": "VERB"}, np.random.default_rng(0)
    lemmas = [f"{kind}{generator.integers(4)}" for kind in "dnv" * 300]
    return conllu(*(f"1 {w}{'s' * (n % 2)} {w} {tags[w[0]]}" for n, w in enumerate(lemmas)))
