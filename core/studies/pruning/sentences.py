"""What a search for layers to drop shows, in sentences computed from it."""

from ...figures.captions import layers_named
from ...figures.layer_costs import how_well_predicted
from ...measures.groups import name_layers
from .result import METHODS, RULES, PruningResult

NOT_ACCURACY = (
    "Perplexity is not task accuracy. A model can keep its perplexity and still lose skills such "
    "as arithmetic, so test the smaller one on your own task."
)
_ENOUGH_PREDICTIONS = 1000


def number(perplexity: float) -> str:
    if perplexity >= 1e6:
        return f"{perplexity:.0e}".replace("e+0", "e").replace("e+", "e")
    return f"{perplexity:,.{1 if perplexity < 1000 else 0}f}"


def measure_name(result: PruningResult) -> str:
    return "perplexity" if result.is_decoder else "masked-word perplexity"


def _millions(parameters: int) -> str:
    return f"{parameters / 1e6:,.{0 if parameters > 1e7 else 2}f}\N{NO-BREAK SPACE}M"


def layer_costs(result: PruningResult) -> str:
    table = result.layers().set_index("layer")
    costs = table["loss_increase"]
    if result.shares_one_block:
        return (
            "The layers share one block, so it makes no difference which of them goes. Dropping "
            f"one adds {costs.median():.2f} nats per token."
        )
    return (
        f"Layer {costs.idxmin()} is the cheapest to drop, at {costs.min():+.3f} nats per token, "
        f"and layer {costs.idxmax()} the costliest, at {costs.max():+.2f}. "
        f"{how_well_predicted(table)}"
    )


def small_sample(result: PruningResult) -> list[str]:
    if (count := min(result.facts["predictions"].values())) >= _ENOUGH_PREDICTIONS:
        return []
    return [
        f"These figures rest on only {count:,} predicted tokens, so another sample could give "
        "other layers. Run it again with more text (--sample)."
    ]


def dominance(result: PruningResult) -> list[str]:
    if not (layers := result.layers().query("few_tokens")["layer"].tolist()):
        return []
    return [
        f"In {layers_named(layers)}, a few tokens with very long vectors hold over half of the "
        "variance, so CKA mostly describes those. The other measures count every token alike."
    ]


def cost(result: PruningResult, count: int) -> str:
    step, whole = result.step(count), result.perplexity
    low, high = (step[end] / whole - 1 for end in ("low", "high"))
    return (
        f"Without {count} of {result.depth} layers ({name_layers(step['dropped'])}), held-out "
        f"{measure_name(result)} goes from {number(whole)} to {number(step['perplexity'])} "
        f"({step['perplexity'] / whole - 1:+z,.0%}; 95% interval {low:+z,.0%} to {high:+z,.0%}). "
        f"Dropping {count} at random gives {number(step['random'])}."
    )


def saving(result: PruningResult, count: int) -> str:
    step, whole = result.step(count), result.facts["parameters"][0]
    size = f"{_millions(step['parameters'])} parameters in place of {_millions(whole)}"
    if result.shares_one_block:
        size = "the same size, since its layers share their weights"
    return (
        f"The smaller model has {size}, and reads text {step['speed_up']:.2f} times as fast "
        f"({result.manifest['device'].upper()})."
    )


def against_rules(result: PruningResult, count: int) -> str:
    """Say which method proposed the chosen layers, and how the best similarity rule compares."""
    own = result.choices[result.choices["count"] == count].set_index("method")
    rule = own.loc[list(RULES)].nsmallest(1, "perplexity").reset_index().to_dict("records")[0]
    step = result.step(count)
    if list(rule["layers"]) == step["dropped"] or result.shares_one_block:
        verdict = "gives the same model"
    else:
        gap = "no different beyond noise"
        if rule["excess_low"] > 0 or rule["excess_high"] < 0:
            gap = f"{'worse' if rule['excess'] > 0 else 'better'} beyond noise"
        verdict = f"gives {number(rule['perplexity'])}, which is {gap}"
    return (
        f"These layers had the lowest calibration loss of four proposals "
        f"({method_name(step['method'])}). On held-out text the best similarity rule, "
        f"{method_name(rule['method'])}, {verdict}."
    )


def method_name(method: str) -> str:
    return METHODS[method][0].lower() + METHODS[method][1:]


def none_within(result: PruningResult, rise: float) -> str:
    least = result.curve()["perplexity"].min() / result.perplexity - 1
    return (
        f"No layer can go within a rise of {rise:.0%} in {measure_name(result)}. The least that "
        f"any choice adds is {least:.0%}."
    )


def summary(result: PruningResult) -> list[str]:
    curve = result.curve()
    lines = [
        f"{count:>7}  {number(step['perplexity']):>10}  {number(step['low']):>7} to "
        f"{number(step['high']):<7}  {number(step['random']):>8}  "
        f"{step['speed_up']:>7.2f}×  {name_layers(step['dropped'])}"
        for count, step in zip(curve.index, curve.to_dict("records"), strict=True)
    ]
    return [
        layer_costs(result),
        *dominance(result),
        f"The whole model's held-out {measure_name(result)} is {number(result.perplexity)}.",
        "dropped  perplexity        95% interval    random  speed-up  layers, counted from 1",
        *lines,
        *small_sample(result),
        NOT_ACCURACY,
        f"For the smaller model: layerscope save-model {result.id} --drop K --to FOLDER",
    ]
