"""What each metric is called on a screen, what it means, and how its scores are written."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    """`form` is a format that both Python and Vega read."""

    name: str
    meaning: str
    form: str = ".3f"

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:] if self.name.islower() else self.name

    def __call__(self, score: float) -> str:
        return format(score, self.form)


METRICS = {
    "neighbour agreement": Metric(
        "neighbour agreement",
        "the share of a row's nearest neighbours that have the same label",
        ".1%",
    ),
    "ndcg@10": Metric(
        "nDCG@10",
        "how high a search puts the right documents, from 0 (not in the top ten) to 1 (first)",
    ),
    "spearman": Metric("Spearman's ρ", "how well the pairs' similarities follow their scores"),
    "average precision": Metric(
        "average precision", "how well the pairs' similarities put each yes above each no"
    ),
    "accuracy": Metric("accuracy", "the share of right answers", ".1%"),
    "perplexity": Metric(
        "perplexity", "how surprised the model is by each token, so lower is better", ",.1f"
    ),
    "agreement on neighbours": Metric(
        "agreement with the original",
        "whether it finds similar neighbours for a text, where 100% is the original's own ten "
        "nearest texts and 0% is random ones",
        ".1%",
    ),
    "agreement on labels": Metric(
        "agreement with the original",
        "how often it gives the same label as the original",
        ".1%",
    ),
    "agreement on scores": Metric(
        "agreement with the original",
        "whether it puts pairs in the same order as the original (Spearman's ρ)",
    ),
}
"""By their names in JSON."""
