"""From a sweep's settings, as a user gives them, to its plan."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...errors import LayerscopeError
from ...inputs import parallel_catalogue
from ...inputs.columns import choice_flags
from ...progress import Progress
from . import cells
from .cells import EXPERIMENTS, items
from .plan import Plan
from .recipes import recipe_for

Listed = str | int | Iterable[object] | None
QUICK_CELLS = ["1x1", "2x2", "3x1", "1x3"]


@dataclass(frozen=True)
class Request:
    """Every list is spelt out, so that the same sweep can be asked for again."""

    preset: str
    pairs: list[str]
    cells: list[str]
    experiments: list[str]
    norms: list[str]
    seeds: list[str]
    steps: int | None
    beam: int
    columns: dict[str, str] = field(default_factory=dict)
    precision: str = "auto"
    batch_tokens: int | None = None

    def flags(self) -> list[str]:
        lists = {name: value for name, value in vars(self).items() if isinstance(value, list)}
        values = {"preset": self.preset, **{name: ",".join(value) for name, value in lists.items()}}
        values |= {"steps": str(self.steps or ""), "beam": str(self.beam) * (self.beam > 1)}
        values["precision"] = self.precision * (self.precision != "auto")
        values["batch-tokens"] = str(self.batch_tokens or "")
        words = [word for name, value in values.items() if value for word in (f"--{name}", value)]
        return words + choice_flags(self.columns)


def language_pairs(
    data: str | Path, source: str | None, target: str | None, pairs: Listed, preset: str
) -> list[str]:
    if (source is None) != (target is None):
        raise LayerscopeError("Give both a source and a target language, such as de and en.")
    chosen = [*([f"{source}-{target}"] if source else []), *items(pairs)]
    if not chosen and (entry := parallel_catalogue.entry_for(data)):
        chosen = entry.pairs if preset == "paper" else entry.pairs[:1]
    if not chosen:
        raise LayerscopeError("Name the languages, as in: --source de --target en")
    return list(dict.fromkeys(chosen))


def chosen_cells(written: Listed, experiments: Listed, preset: str) -> tuple[list[str], list[str]]:
    """With neither, the quick preset takes four small cells, and the others every experiment."""
    if items(written) or items(experiments):
        return items(written), items(experiments)
    return (QUICK_CELLS, []) if preset == "quick" else ([], items(EXPERIMENTS))


def make_plan(data: str | Path, request: Request, progress: Progress) -> Plan:
    recipe = recipe_for(
        request.preset, request.steps, request.beam, request.precision, request.batch_tokens
    )
    grid = cells.grid(
        request.cells, request.experiments, request.pairs, request.norms, request.seeds
    )
    # The first pair asked for stays first: it is the one that the screens open on.
    used = sorted(
        {cell.pair for cell in grid}, key=lambda pair: (pair not in request.pairs[:1], pair)
    )
    texts = {
        pair: parallel_catalogue.load_parallel(
            data, *cells.languages(pair), progress, request.columns
        )
        for pair in used
    }
    if unknown := set(request.columns) - {code for pair in used for code in cells.languages(pair)}:
        raise LayerscopeError(
            f'A column is chosen for "{min(unknown)}", which is not among the sweep\'s languages. '
            f"Write it as in: --column {cells.languages(used[0])[0]}=HEADING"
        )
    if len(texts) > 1 and any(text.is_directed for text in texts.values()):
        raise LayerscopeError(
            f"{Path(data).name} does not name its languages, so it can serve only one pair. Head "
            "its columns with their codes, such as de and en."
        )
    return Plan(recipe, grid, texts)


def title_of(request: Request, plan: Plan) -> str:
    name = next(iter(plan.texts.values())).name
    count = f"{len(plan.cells)} cell{'s' * (len(plan.cells) > 1)}"
    steps = [f"{request.steps:,} steps"] if request.steps else []
    batches = [f"batches of {request.batch_tokens:,} tokens"] if request.batch_tokens else []
    chosen = [*steps, *batches, *[request.precision] * (request.precision != "auto")]
    return ", ".join([f"{name} {' '.join(plan.texts)}", request.preset, count, *chosen])
