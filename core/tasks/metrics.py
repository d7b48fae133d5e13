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
        "neighbour agreement", "the share of a row's nearest neighbours that have its label", ".1%"
    ),
    "ndcg@10": Metric(
        "nDCG@10", "how high a query's relevant documents come in its top ten, where 1 is first"
    ),
    "spearman": Metric("Spearman's ρ", "how well the pairs' similarities follow their scores"),
    "average precision": Metric(
        "average precision", "how well the pairs' similarities put each yes above each no"
    ),
    "accuracy": Metric("accuracy", "the share of rows that are answered rightly", ".1%"),
    "perplexity": Metric(
        "perplexity", "how surprised it is by each token; lower is better", ",.1f"
    ),
    "agreement on neighbours": Metric(
        "agreement with the whole model",
        "how similar the whole model finds the ten neighbours that this one picks for a text, from "
        "0% for random texts to 100% for its own ten",
        ".1%",
    ),
    "agreement on labels": Metric(
        "agreement with the whole model",
        "the share of the whole model's labels that are given again",
        ".1%",
    ),
    "agreement on scores": Metric(
        "agreement with the whole model",
        "Spearman's ρ with the whole model's scores of the same pairs",
    ),
}
"""By their names in JSON."""
