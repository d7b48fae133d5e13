"""Translations of a known quality, and their scores."""

import numpy as np
import pandas as pd

from core.studies.depth.analysis.noise import Scores, bleu_from_counts
from core.studies.depth.translator import scoring

REFERENCES = [" ".join(f"w{n + k}" for k in range(12)) for n in range(150)]


def noisy_copy(references, share, seed):
    generator = np.random.default_rng(seed)
    return [
        " ".join("x" if generator.random() < share else w for w in r.split()) for r in references
    ]


def scores_of(outputs, failed=()):
    """`outputs` are by (encoder, decoder, seed). `failed` lists those that failed to train."""
    counts = {str(key): scoring.sentence_counts(o, REFERENCES) for key, o in outputs.items()}
    table = pd.DataFrame(list(outputs), columns=["encoder", "decoder", "seed"])
    bleu = [float(bleu_from_counts(one.sum(axis=0))) for one in counts.values()]
    table = table.assign(pair="a-b", norm="post", key=list(counts), bleu=bleu, dev_bleu=bleu)
    status = ["failed" if key in failed else "done" for key in outputs]
    return Scores(table.assign(status=status), counts)
