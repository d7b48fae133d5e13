"""sacreBLEU's scores, on detokenised output against raw references."""

from typing import Any

import numpy as np
from sacrebleu import BLEU, CHRF

from ....arrays import Integers
from .tokenisers import tokeniser_for


def _bleu(references: list[str], **options: Any) -> BLEU:
    return BLEU(tokenize=tokeniser_for(references), force=True, **options)


def bleu(outputs: list[str], references: list[str]) -> float:
    return _bleu(references).corpus_score(outputs, [references]).score


def scores(outputs: list[str], references: list[str]) -> dict[str, Any]:
    """Compute corpus `bleu` and `chrf`, each with sacreBLEU's signature of its settings."""
    found: dict[str, Any] = {}
    for name, metric in {"bleu": _bleu(references), "chrf": CHRF()}.items():
        found[name] = metric.corpus_score(outputs, [references]).score
        found[f"{name}_signature"] = str(metric.get_signature())
    return found


def sentence_counts(outputs: list[str], references: list[str]) -> Integers:
    """Count each sentence's BLEU statistics, whose sums give the BLEU of any sample of sentences.

    The 10 columns are the output and reference lengths, then matched and total 1- to 4-grams.
    """
    metric = _bleu(references, effective_order=True)
    each = (metric.sentence_score(o, [r]) for o, r in zip(outputs, references, strict=True))
    return np.array([[s.sys_len, s.ref_len, *s.counts, *s.totals] for s in each], np.int32)
