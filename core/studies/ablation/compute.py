"""From one model of a sweep to a stored layer ablation."""

from dataclasses import asdict, replace

from ...errors import LayerscopeError
from ...models.hardware.devices import choose_device
from ...progress import Progress, duration
from ...store import results
from ...store.stored import StoredResult
from ..base import Run
from ..depth import cells, parallel_text
from ..depth.cells import Cell
from ..depth.plan import Plan, parameters
from ..depth.result import DepthResult, is_sweep
from ..depth.running import estimates, scheduling, workers
from ..depth.translator import vocabulary
from .result import Facts
from .settings import AblationSettings

# Raise this with any change to the numbers, so that older results are not taken for new ones.
_METHOD_VERSION = 1
_SAME_LOSS = 0.005


def compute(settings: AblationSettings, run: Run) -> StoredResult:
    if not is_sweep(found := results.find(settings.sweep)):
        raise LayerscopeError(f"{found.id} is not a sweep. Give an id that starts with depth.")
    sweep = DepthResult(found)
    cell = _find(sweep, settings.cell)
    key, swept_loss = sweep.trained[cell]
    if stored := run.find_stored(_METHOD_VERSION, key):
        return stored

    whole = parallel_text.plan_again(found, sweep.settings, run.progress)
    plan = replace(whole, cells=[cell])
    data = vocabulary.encode(plan.texts[cell.pair], plan.recipe.vocabulary)
    weights = scheduling.kept_weights(key) or _train(plan, data, settings.device, run.progress)
    run.progress("Reading the layers", 0, 0)
    from .measuring import measure_layers

    device = choose_device(settings.device)
    parts, scores = measure_layers(weights, plan.recipe, cell, data, device, run.progress)
    notes = []
    if abs(scores["dev_loss"] - swept_loss) > _SAME_LOSS:
        notes.append(
            f"The model measured has dev loss {scores['dev_loss']:.3f}, and the sweep's had "
            f"{swept_loss:.3f}. Training repeats exactly only on the same hardware."
        )
    facts: Facts = {"recipe": asdict(plan.recipe), "cell": asdict(cell), "scores": scores}
    shape = f"{cell.encoder}+{cell.decoder} {cell.norm}-norm"
    seed = f", seed {cell.seed}" if cell.seed else ""
    return run.save(
        replace(settings, cell=str(cell)),
        subject=f"Layer ablation of {shape}, {plan.data_name} {cell.pair}{seed}",
        source={**sweep.manifest["input"], "notes": []},
        facts=facts,
        notes=notes,
        parts=parts,
        device=device,
    )


def _find(sweep: DepthResult, written: str) -> Cell:
    """Find a trained model in a sweep. Pair, norm and seed default to the sweep's first."""
    settings, trained = sweep.settings, sweep.trained
    asked = cells.grid([written], [], [sweep.first_pair], settings.norms[:1], settings.seeds[:1])
    if len(asked) > 1 or asked[0] not in trained:
        examples = ", ".join(map(str, list(trained)[-3:])) or "none yet"
        raise LayerscopeError(
            f'"{written}" is not one trained model of {sweep.id}. Among those it has: {examples}.'
        )
    return asked[0]


def _train(plan: Plan, data: vocabulary.Encoded, device: str, progress: Progress) -> bytes:
    (cell,) = plan.cells
    estimates.require_memory(plan, [cell])
    progress(f"Training the model again: about {duration(estimates.seconds(plan, [cell]))}", 0, 0)
    size = parameters(plan.recipe, data.size, cell)
    with workers.on_this_machine(device, 1, size) as pool:
        list(scheduling.train_cells(plan, [cell], {cell.pair: data}, pool, progress))
    if (weights := scheduling.kept_weights(plan.keys[cell])) is None:
        raise LayerscopeError(
            f"The model {cell.name} diverged this time, so it cannot be measured."
        )
    return weights
