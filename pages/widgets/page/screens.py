"""Every screen, by its section. Their paths are public."""

from dataclasses import dataclass

from core.environment import ROOT
from core.store.stored import StoredResult

OVERVIEW = "overview"


@dataclass(frozen=True)
class Section:
    """The user brings `needs`, and leaves with `gives`.

    `answered_on` is the path of the screen that has the figures which Home quotes.
    """

    title: str
    needs: str
    gives: str
    answered_on: str


JOBS = {
    "pruning": Section(
        "Make a model smaller",
        "a model and some of your text",
        "a faster model, tested on your task",
        "pruning-smaller",
    ),
    "ranking": Section(
        "Choose an embedding",
        "labelled texts, a search task or scored pairs",
        "the best model and layer for them",
        "ranking-models",
    ),
    "trace": Section(
        "Follow a sentence",
        "a sentence and a model",
        "each layer's prediction",
        "trace-sentence",
    ),
}
STUDIES = {
    "layers": Section(
        "Which layers behave alike",
        "words, texts or a corpus",
        "groups of similar layers, or a comparison of two models",
        "layers-dendrogram",
    ),
    "senses": Section(
        "How a word is used",
        "a corpus and a few words",
        "each word's uses in clusters, with their concordances",
        "senses-uses",
    ),
    "attention": Section(
        "Attention against counts",
        "a corpus",
        "maps of its words, collocates, and the keywords of its sub-corpora",
        "attention-frequency",
    ),
    "depth": Section(
        "Encoder against decoder",
        "parallel text",
        "the best split of layers for a translation model",
        "depth-sweeps",
    ),
}
SECTIONS = JOBS | STUDIES
"""By the folder of a section's screens, which is also the study that it opens on."""


@dataclass(frozen=True)
class Screen:
    """A screen shows the study named like its `section`, unless `shows` names another.

    Screens with the same `group` are the tabs of one entry in the side panel.
    """

    section: str
    script: str
    title: str
    icon: str
    shows: str = ""
    custom_path: str = ""
    group: str = ""

    @property
    def study(self) -> str:
        return self.shows or self.section

    @property
    def is_form(self) -> bool:
        return self.script == "new"

    @property
    def path(self) -> str:
        if self.section == OVERVIEW:
            return "" if self.script == "home" else self.script
        return self.custom_path or f"{self.section}-{self.script.replace('_', '-')}"

    @property
    def file(self) -> str:
        return str(ROOT / "pages" / self.section / f"{self.script}.py")


def _form(section: str) -> Screen:
    return Screen(section, "new", "Try it on your data", "add_circle")


SCREENS = (
    Screen(OVERVIEW, "home", "Home", "home"),
    Screen(OVERVIEW, "findings", "Findings", "fact_check"),
    Screen(OVERVIEW, "results", "Results", "folder_open"),
    Screen("layers", "heatmaps", "Layer heatmaps", "grid_on"),
    Screen("layers", "dendrogram", "Dendrogram cutter", "account_tree"),
    Screen("layers", "ranks", "Word ranks", "format_list_numbered"),
    Screen("layers", "pca", "PCA circles", "scatter_plot"),
    Screen("layers", "quality", "Best layer", "query_stats"),
    Screen("layers", "compare", "Compare models", "difference", "comparison"),
    _form("layers"),
    Screen("ranking", "models", "Best embedding", "leaderboard"),
    Screen("ranking", "cases", "Gains and losses", "compare_arrows"),
    Screen("ranking", "neighbours", "Map and neighbours", "hub"),
    Screen("ranking", "vectors", "Get the vectors", "download"),
    _form("ranking"),
    Screen("pruning", "smaller", "Smaller model", "content_cut"),
    Screen("pruning", "costs", "Layer costs", "bar_chart"),
    _form("pruning"),
    Screen("trace", "sentence", "Follow a sentence", "route"),
    Screen("senses", "uses", "Clusters", "bubble_chart", group="A word's uses"),
    Screen("senses", "check", "Against tagged senses", "rule", group="A word's uses"),
    _form("senses"),
    Screen("attention", "map", "Correspondence map", "map"),
    Screen("attention", "pairs", "Word pairs", "compare_arrows"),
    Screen("attention", "parts", "Specificities", "workspaces", group="Sub-corpora"),
    Screen("attention", "parts_map", "Map", "map", group="Sub-corpora"),
    Screen("attention", "parts_partners", "Collocates", "compare_arrows", group="Sub-corpora"),
    Screen("attention", "concordance", "Concordance", "search"),
    Screen("attention", "frequency", "By window", "show_chart", group="Against counts"),
    Screen("attention", "heads", "By head", "apps", group="Against counts"),
    Screen("attention", "training", "In training", "model_training", group="Against counts"),
    Screen(
        "attention", "counted", "Counted attention", "calculate", "counted", group="Against counts"
    ),
    _form("attention"),
    Screen("depth", "sweeps", "Depth sweeps", "ssid_chart"),
    Screen("depth", "grid", "Grid and cost", "grid_view"),
    Screen("depth", "compare", "Scores", "balance", group="Compare two splits"),
    Screen("depth", "budget", "Training budget", "timeline", group="Compare two splits"),
    Screen("depth", "ablation", "Layer ablation", "layers", "inside", "depth-inside"),
    _form("depth"),
)
_SHARED = {
    OVERVIEW: (),
    "layers": ("result", "layer", "linkage", "groups", "word"),
    "attention": (
        *("result", "word", "partner", "window", "head", "top", "punctuation", "part"),
        *("keep", "language", "tags", "list", "leave"),
    ),
    "ranking": ("result", "choice", "word"),
    "depth": ("result", "pair", "first", "second"),
}


def shared_parameters(study: str) -> tuple[str, ...]:
    """The URL parameters that follow the user from one of a study's screens to another."""
    return _SHARED.get(study, ("result",))


def form_of(section: str) -> Screen:
    """A section with no form takes its input on its first screen."""
    forms = (screen for screen in SCREENS if screen.section == section and screen.is_form)
    return next(forms, first_of(section))


def first_of(study: str) -> Screen:
    return next(screen for screen in SCREENS if screen.study == study)


def opening(stored: StoredResult) -> Screen:
    """The screen on which a result opens."""
    is_divided = stored.study == "attention" and stored.manifest["settings"].get("by")
    return at_path("attention-parts") if is_divided else first_of(stored.study)


def at_path(path: str) -> Screen:
    return next(screen for screen in SCREENS if screen.path == path)
