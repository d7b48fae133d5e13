"""From one cell of a sweep to a stored look inside it."""

import time
from dataclasses import asdict, replace

from ... import environment
from ...errors import LayerscopeError
from ...models.devices import choose_device
from ...models.options import check_device_name
from ...progress import Progress, duration, silent
from ...store import results
from ...store.provenance import provenance
from ..depth import cells, scheduling, vocabulary, workers
from ..depth.cells import Cell
from ..depth.plan import Plan, parameters
from ..depth.result import STUDY as DEPTH
from ..depth.result import DepthResult
from ..depth.settings import Request, make_plan
from .result import STUDY, InsideResult

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 1
_SAME_LOSS = 0.005


def look_inside(
    sweep: str | DepthResult,
    cell: str,
    *,
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> InsideResult:
    """Compare the layers of a sweep's trained cell, and find what leaving out each one costs.

    `sweep` is a result or its id. `cell` is written as for `run_sweep`: "12x12:pre". A cell whose
    weights are not on this machine is trained again. Raises `LayerscopeError` for bad input.
    """
    started = time.monotonic()
    check_device_name(device)
    environment.require_writable("run an analysis")
    stored = results.find(sweep) if isinstance(sweep, str) else sweep.stored
    if stored.study != DEPTH:
        raise LayerscopeError(f"{stored.id} is not a sweep. Give an id that starts with {DEPTH}.")
    chosen, key, swept_loss = _find(DepthResult(stored), cell)
    identifier = results.result_id(STUDY, _METHOD_VERSION, key)
    if (found := results.find_whole(identifier)) and not recompute:
        return InsideResult(found)

    source = stored.manifest["input"]["source"]
    request = replace(Request(**stored.manifest["settings"]), cells=[str(chosen)], experiments=[])
    own = {code: h for code, h in request.columns.items() if code in cells.languages(chosen.pair)}
    plan = make_plan(source, replace(request, columns=own), progress)
    if plan.keys[chosen] != key:
        raise LayerscopeError(f"{source} has changed since the sweep. Run the sweep again.")
    data = vocabulary.encode(plan.texts[chosen.pair], plan.recipe.pieces)
    weights = scheduling.kept_weights(key) or _train(plan, data, device, progress)
    progress("Reading the layers", 0, 0)
    from .measuring import measure

    device = choose_device(device)
    parts, scores = measure(weights, plan.recipe, chosen, data, device, progress)
    other = (
        f"This copy of the cell has dev loss {scores['dev_loss']:.3f}, and the sweep's had "
        f"{swept_loss:.3f}. Training repeats exactly only on the same hardware."
    )
    shape = f"{chosen.encoder}+{chosen.decoder} {chosen.norm}-norm"
    seed = f", seed {chosen.seed}" * bool(chosen.seed)
    command = ["inside", stored.id, "--cell", str(chosen)]
    manifest = {
        "id": identifier,
        "study": STUDY,
        "title": f"Inside {shape}, {stored.manifest['input']['name']} {chosen.pair}{seed}",
        "input": stored.manifest["input"],
        "settings": {"sweep": stored.id, "cell": str(chosen)},
        "recipe": asdict(plan.recipe),
        "cell": asdict(chosen),
        "scores": scores,
        "notes": [other] * (abs(scores["dev_loss"] - swept_loss) > _SAME_LOSS),
        **provenance(command, ("torch", "numpy", "scipy"), device, started),
    }
    return InsideResult(results.save(manifest, parts))


def _find(sweep: DepthResult, written: str) -> tuple[Cell, str, float]:
    """What is not said is the sweep's first: its pair, norm and seed."""
    request, scored = Request(**sweep.stored.manifest["settings"]), sweep.trained
    asked = cells.grid([written], [], list(sweep.pairs)[:1], request.norms[:1], request.seeds[:1])
    if len(asked) > 1 or asked[0] not in scored:
        examples = ", ".join(map(str, list(scored)[-3:])) or "none yet"
        raise LayerscopeError(
            f'"{written}" is not one trained cell of {sweep.id}. Among those it has: {examples}.'
        )
    return asked[0], *scored[asked[0]]


def _train(plan: Plan, data: vocabulary.Encoded, device: str, progress: Progress) -> bytes:
    (cell,) = plan.cells
    progress(f"Training the cell again: about {duration(plan.estimated_seconds([cell]))}", 0, 0)
    size = parameters(plan.recipe, data.size, cell)
    with workers.on_this_machine(device, 1, size) as pool:
        list(scheduling.train_cells(plan, [cell], {cell.pair: data}, pool, progress))
    if (weights := scheduling.kept_weights(plan.keys[cell])) is None:
        raise LayerscopeError(f"The cell {cell} diverged this time, so it has no weights to read.")
    return weights
