"""A stored trace, read without the model."""

from functools import cached_property
from typing import Any, TypedDict

import pandas as pd
import regex

from ...arrays import Floats
from ...models.loading.checkpoints import short_name
from ...models.options import BLANK
from ...tabular import records
from ..result import Public, Result, cached_per_result
from .settings import LENSES, TraceSettings

READINGS = (*LENSES, "skipped")
"""The two lenses on a layer, and the model's own output when that layer is skipped."""
TOP = 5
MARGIN = 0.05
"""A model has an answer only if it is so much likelier than in its average output."""
_SIGNS = {" ": "␣", "\n": "↵", "\t": "⇥"}


def readable(token: str) -> str:
    """Without its spaces, unless it has nothing else. What cannot be seen is given by its code."""
    shown = token.strip(" ") or token or "∅"
    return regex.sub(
        r"^ +$|[\p{C}\p{Z}--[ ]]",
        lambda found: "".join(_SIGNS.get(one, f"‹{ord(one):X}›") for one in found[0]),
        shown,
        flags=regex.V1,
    )


class Facts(TypedDict):
    model: dict[str, Any]  # name, revision, kind, layers
    baseline_kl: float
    # How many the lens was `fitted` to, and `scored` on. An embedder's are among so many `words`.
    predictions: dict[str, int]
    followed: dict[str, int]  # The id of each word that was asked for.


class TraceResult(Result[Facts]):
    """Also public: `predictions`. Layers count from 1, and a token's `position` from 0."""

    caches_states = True

    def to_json(self) -> dict[str, Any]:
        lens = self.settings.lens
        by_layer = self.predictions().groupby("layer")
        return {
            "id": self.id,
            "kind": self.kind,
            "lens": lens,
            "tokens": self.tokens["text"].tolist(),
            "layers": [
                {
                    "layer": layer,
                    "kl": float(self.reliability(lens)["kl"][layer]),
                    "baseline_kl": self.facts["baseline_kl"],
                    "predictions": [
                        records(top[["token", "probability"]]) for _, top in own.groupby("position")
                    ],
                }
                for layer, own in by_layer
            ],
            "settles": [self.settles(lens, position) for position in self.tokens.index],
            "notes": self.manifest["notes"],
        }

    def predictions(self, lens: str | None = None) -> pd.DataFrame:
        """Return each `layer`'s five top tokens, labels or nearest words, at each `position`."""
        chosen = TraceSettings.flags()["lens"].parse("lens", lens or self.settings.lens)
        top = self.likeliest(chosen).rename(columns={"text": "token"})
        return top[["layer", "position", "token", "probability"]].reset_index(drop=True)

    @cached_property
    def tokens(self) -> pd.DataFrame:
        table = self.stored.table("tokens.parquet")
        return table.assign(label=table["text"].map(readable).mask(table["is_blank"], BLANK))

    @cached_property
    def _readings(self) -> pd.DataFrame:
        return self.stored.table("predictions.parquet")

    @cached_property
    def words(self) -> pd.DataFrame:
        """What can be followed, by position and id. No two at one position have the same `label`.

        Of those that look alike, all but the likeliest say how they differ.
        """
        chances = self._readings.groupby(["position", "id"])["probability"]
        table = self.stored.table("words.parquet").join(chances.max(), ["position", "id"])
        table = table.sort_values("probability", ascending=False).drop(columns="probability")
        plain = table["label"] = table["text"].map(readable)
        spaced = ("␣" + plain).where(table["text"].str.startswith(" "), plain + " (no space)")
        for other in (spaced.where(plain != "◌", plain), plain + " #" + table["id"].astype(str)):
            table["label"] = table["label"].mask(table.duplicated(["position", "label"]), other)
        return table.set_index(["position", "id"])

    @cached_per_result
    def reading(self, name: str) -> pd.DataFrame:
        """The `probability` and `rank` of each of the `words` by layer, the likeliest first."""
        is_wanted = self._readings["reading"] == READINGS.index(name)
        table = self._readings[is_wanted].drop(columns="reading")
        table = table.astype({"layer": int, "position": int, "id": int, "probability": float})
        return table.join(self.words, ["position", "id"]).sort_values(["layer", "position", "rank"])

    @cached_per_result
    def likeliest(self, name: str, count: int = TOP) -> pd.DataFrame:
        return self.reading(name).groupby(["layer", "position"]).head(count)

    def course(self, name: str, position: int, word: int) -> pd.DataFrame:
        """One word's rows of a reading, by layer."""
        table = self.reading(name)
        return table[(table["position"] == position) & (table["id"] == word)].set_index("layer")

    def answer(self, position: int) -> dict[Any, Any]:
        """The model's own likeliest word."""
        top = self.likeliest("logit", 1)
        return top[top["position"] == position].to_dict("records")[-1]

    def has_answer(self, position: int) -> bool:
        answer = self.answer(position)
        return bool(answer["probability"] - answer["baseline"] >= MARGIN)

    @cached_per_result
    def reliability(self, lens: str) -> pd.DataFrame:
        """By layer. `share` is how much of the average output's divergence the lens removes."""
        table = self.stored.table("lenses.parquet")
        table = table[table.pop("lens") == lens].set_index("layer")
        return table.assign(share=1 - table["kl"] / max(self.facts["baseline_kl"], 1e-12))

    def is_reliable(self, lens: str, position: int) -> pd.Series:
        """By layer. A decoder's first position is unlike those that the lenses were tested on."""
        shares = self.reliability(lens)["share"]
        is_tested = position > 0 or self.kind != "decoder"
        return ((shares > 0) & is_tested) | (shares.index == self.depth)

    @cached_per_result
    def settles(self, lens: str, position: int) -> int | None:
        """The first layer from which a reliable lens always leads with the model's answer."""
        if not self.has_answer(position):
            return None
        leads = self.course(lens, position, self.answer(position)["id"])["rank"] == 1
        return 1 + int(max(leads.index[~(leads & self.is_reliable(lens, position))], default=0))

    @cached_property
    def attention(self) -> Floats | None:
        """(positions, layers, heads, tokens), if every layer has attention."""
        return self.measure_if_stored("attention").get("weights")

    @cached_property
    def positions(self) -> list[int]:
        """Those of the text's own tokens."""
        is_own = ~self.tokens["is_added"] | (self.kind == "decoder")
        return self.tokens.index[is_own].tolist() or [0]

    @property
    def main_position(self) -> int:
        """A blank; the end of a text that is read from the left; or else the firmest answer."""
        if len(blanks := self.tokens.index[self.tokens["is_blank"]]):
            return int(blanks[0])
        if self.kind in ("decoder", "classifier", "embedder"):
            return self.positions[-1]
        answers = [self.answer(at) for at in self.positions]
        words = [one for one in answers if regex.search(r"\w", one["label"])] or answers
        return max(words, key=lambda one: one["probability"] - one["baseline"])["position"]

    @property
    def kind(self) -> str:
        return self.facts["model"]["kind"]

    @property
    def is_embedder(self) -> bool:
        """Its `probability` is a word's share of a softmax over cosines, and not a prediction."""
        return self.kind == "embedder"

    @property
    def depth(self) -> int:
        return self.facts["model"]["layers"]

    @property
    def model_name(self) -> str:
        return short_name(self.facts["model"]["name"])

    @property
    def settings(self) -> TraceSettings:
        corpus = self.manifest["input"].get("sources")
        name = self.facts["model"]["name"]
        return TraceSettings(model=name, corpus=corpus, **self.manifest["settings"])

    def public(self, with_text: bool) -> Public | None:
        """All of a trace gives its sentence away."""
        files = {
            "tokens.parquet": "id text is_added is_blank",
            "words.parquet": "position id text baseline",
            "predictions.parquet": "reading layer position id probability rank",
            "lenses.parquet": "lens layer kl same_top",
            "attention.npz": "weights",
        }
        return Public("model baseline_kl predictions followed", files) if with_text else None
