"""The public names. A test keeps each study's arguments the same as its settings."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

from .cleaning.deleting import delete_result as delete_result
from .cleaning.space import clean as clean
from .errors import LayerscopeError as LayerscopeError
from .export.contents import charts as charts
from .export.contents import tables as tables
from .export.files import export_result as export_result
from .export.files import import_result as import_result
from .gallery.publishing import make_gallery as make_gallery
from .inputs import in_memory
from .inputs.in_memory import Data
from .inputs.tables.columns import Choices
from .models.loading.in_memory import ModelLike, as_folder, is_one_model
from .progress import Progress, silent
from .store.results import list_results as list_results
from .studies.ablation.result import AblationResult
from .studies.attention.result import AttentionResult
from .studies.comparison.result import ComparisonResult
from .studies.counted.result import CountedResult
from .studies.depth.result import DepthResult
from .studies.layers.result import LayersResult
from .studies.pruning.result import PruningResult
from .studies.ranking.result import RankingResult
from .studies.registry import STUDIES
from .studies.registry import open_result as open_result
from .studies.senses.result import SensesResult
from .studies.takeaways import embed_table as embed_table
from .studies.takeaways import save_model as save_model
from .studies.trace.result import TraceResult

Several: TypeAlias = str | int | Iterable[str | int]
"""A list, which may also be written "a,b,c"."""
_ROLES = {
    "word": ("word", "context", "label"),
    "retrieval": ("query", "document", "score"),
    "pairs": ("first", "second", "score"),
    "parallel": ("source", "target"),
}
"""The columns of rows that are tuples."""
_Function = TypeVar("_Function", bound=Callable[..., Any])


def _documented(study: str) -> Callable[[_Function], _Function]:
    """Add to a function's docstring what its study's command says of itself and of each flag."""

    def document(function: _Function) -> _Function:
        settings = STUDIES[study].settings
        flags = (f"    {name}: {flag.help}" for name, flag in settings.flags().items())
        details = str(inspect.getdoc(settings)).partition("\n")[2]
        progress = (
            "    progress: Is called with a stage's name, the units done and the units in all."
        )
        function.__doc__ = "\n".join([str(function.__doc__), details, "\nArgs:", *flags, progress])
        return function

    return document


def _run(study: str, given: dict[str, Any]) -> Any:
    """Data and models that are in memory become files first."""
    given, first = dict(given), next(iter(given))
    if study == "trace":
        first = "corpus"
    if study != "inside" and given[first] is not None and not in_memory.names_files(given[first]):
        kind = "parallel" if first == "data" else given.get("task") or given.get("unit")
        table = in_memory.as_table(given[first], _ROLES.get(str(kind), ("text", "label")))
        if study == "ranking" and list(table) == ["text", "label", 2]:
            are_words = all(str(word) in str(context) for word, context, _ in table.to_numpy()[:20])
            table = table.set_axis(_ROLES["word" if are_words else "pairs"], axis=1)
        if given.get("unit") == "word" and list(table) == ["text"]:
            given["unit"] = "text"
        given[first] = in_memory.as_file(table)
    for name in given.keys() & {"variables", "documents", "test"}:
        given[name] = in_memory.as_file(given[name], ("text", "label") if name == "test" else ())
    if "model" in given:
        given["model"] = as_folder(given["model"])
    for name in ("models", "against"):
        if (models := given.get(name)) is not None:
            given[name] = list(map(as_folder, [models] if is_one_model(models) else models))
    return STUDIES[study].function(**given)


@_documented("layers")
def analyse_layers(
    words: Data,
    model: ModelLike,
    *,
    columns: Choices | None = None,
    encoding: str | None = None,
    unit: str = "word",
    sample: int | None = None,
    precision: str = "float32",
    pooling: str | None = None,
    embedding_layer: bool = False,
    standardise: bool = True,
    seed: int = 0,
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> LayersResult:
    """Compare a model's layers on words in context, whole texts, or tokens of a corpus."""
    return _run("layers", locals())


@_documented("comparison")
def compare_models(
    words: Data,
    models: Sequence[ModelLike],
    *,
    columns: Choices | None = None,
    encoding: str | None = None,
    unit: str = "word",
    sample: int | None = None,
    precision: str = "float32",
    pooling: str | None = None,
    seed: int = 0,
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> ComparisonResult:
    """Find which layers of several models are alike, on the same words, texts or tokens."""
    return _run("comparison", locals())


@_documented("ranking")
def rank_embeddings(
    words: Data,
    models: ModelLike | Sequence[ModelLike],
    *,
    columns: Choices | None = None,
    encoding: str | None = None,
    unit: str | None = None,
    sample: int | None = None,
    precision: str = "float32",
    task: str | None = None,
    documents: Data | None = None,
    query_prompt: str | None = None,
    document_prompt: str | None = None,
    seed: int = 0,
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> RankingResult:
    """Rank every model, layer and pooling on labelled words or texts, a search, or pairs."""
    return _run("ranking", locals())


@_documented("pruning")
def prune_model(
    corpus: Data,
    model: ModelLike,
    *,
    columns: Choices | None = None,
    encoding: str | None = None,
    test: Data | None = None,
    test_columns: Choices | None = None,
    test_rows: int = 10_000,
    keep: int = 95,
    against: ModelLike | Sequence[ModelLike] = (),
    most: int | None = None,
    repair: bool = True,
    distil: int | None = None,
    sample: int = 2048,
    precision: str = "float32",
    seed: int = 0,
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> PruningResult:
    """Drop layers from a model, repair the rest, and measure each size's quality and speed."""
    return _run("pruning", locals())


@_documented("trace")
def trace_sentence(
    text: str,
    model: ModelLike,
    *,
    lens: str = "fitted",
    follow: str | Sequence[str] = (),
    corpus: Data | None = None,
    columns: Choices | None = None,
    encoding: str | None = None,
    precision: str = "float32",
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> TraceResult:
    """Follow a sentence through a model. The last two models stay loaded, for the next one."""
    return _run("trace", locals())


@_documented("senses")
def cluster_uses(
    corpus: Data,
    words: Several,
    model: ModelLike,
    *,
    columns: Choices | None = None,
    encoding: str | None = None,
    variables: Data | None = None,
    language: str | None = None,
    lemmas: bool = False,
    lemmatise: bool = False,
    fold_case: bool = True,
    spoken_only: bool = False,
    uses: int = 200,
    layer: int | None = None,
    precision: str = "float32",
    seed: int = 0,
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> SensesResult:
    """Cluster the uses of a few words in a corpus, in every layer of a pretrained model."""
    return _run("senses", locals())


@_documented("attention")
def analyse_attention(
    corpus: Data,
    *,
    columns: Choices | None = None,
    encoding: str | None = None,
    variables: Data | None = None,
    language: str | None = None,
    lemmas: bool = False,
    lemmatise: bool = False,
    fold_case: bool = False,
    spoken_only: bool = False,
    preset: str = "quick",
    steps: int | None = None,
    blocks: int = 1,
    heads: int = 2,
    width: int = 256,
    window: int | None = None,
    vocabulary: int = 10_000,
    softmax: str = "adaptive",
    precision: str = "auto",
    model: ModelLike | None = None,
    sample: int | None = None,
    top: int = 300,
    content_words: bool = False,
    tags: Several = (),
    words: Several = (),
    without: Several = (),
    by: str | None = None,
    span: int = 5,
    counts_only: bool = False,
    seed: int = 0,
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> AttentionResult:
    """Compare a model's attention over a corpus with co-occurrence counts."""
    return _run("attention", locals())


@_documented("counted")
def try_counted_attention(
    corpus: Data,
    *,
    columns: Choices | None = None,
    encoding: str | None = None,
    variables: Data | None = None,
    language: str | None = None,
    lemmas: bool = False,
    lemmatise: bool = False,
    fold_case: bool = False,
    spoken_only: bool = False,
    preset: str = "quick",
    steps: int | None = None,
    blocks: int = 1,
    heads: int = 2,
    width: int = 256,
    window: int = 20,
    vocabulary: int = 10_000,
    softmax: str = "adaptive",
    precision: str = "auto",
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> CountedResult:
    """Train the miniature GPT with six kinds of attention, from learned to counted."""
    return _run("counted", locals())


@_documented("depth")
def run_sweep(
    data: Data,
    source: str | None = None,
    target: str | None = None,
    *,
    preset: str = "quick",
    pairs: Several = (),
    cells: Several = (),
    experiments: Several = (),
    norms: Several = ("post",),
    seeds: Several = ("0",),
    steps: int | None = None,
    beam: int = 1,
    columns: Choices | None = None,
    encoding: str | None = None,
    batch_tokens: int | None = None,
    precision: str = "auto",
    scheduler: str | None = None,
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> DepthResult:
    """Train translation models over a grid of encoder and decoder depths."""
    return _run("depth", locals())


@_documented("inside")
def look_inside(
    sweep: str | DepthResult,
    cell: str,
    *,
    device: str = "auto",
    recompute: bool = False,
    progress: Progress = silent,
) -> AblationResult:
    """Measure each layer of a sweep's trained model, and the loss without it."""
    return _run("inside", locals())
