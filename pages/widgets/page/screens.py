"""Every screen, by the question that it helps to answer. Their paths are public."""

from dataclasses import dataclass

from core.environment import ROOT
from core.store.stored import StoredResult

OVERVIEW = "overview"


@dataclass(frozen=True)
class Question:
    """`short` names it in the side panel. The user brings `needs`, and leaves with `gives`.

    `answered_on` is the path of the screen that has the figures which Home quotes.
    """

    text: str
    short: str
    needs: str
    gives: str
    answered_on: str


QUESTIONS = {
    "layers": Question(
        "Which layers behave alike?",
        "Layers that behave alike",
        "words, texts or a corpus",
        "groups of layers, and the best one",
        "layers-dendrogram",
    ),
    "ranking": Question(
        "Which model and layer should embed my data?",
        "The best embedding",
        "labelled texts, queries and documents, or pairs",
        "a ranking, vectors and a model that suits your task",
        "ranking-models",
    ),
    "pruning": Question(
        "How small can my model be?",
        "A smaller model",
        "a model and some text",
        "a quicker model, and what it costs on your task",
        "pruning-smaller",
    ),
    "trace": Question(
        "What happens to this sentence?",
        "Follow a sentence",
        "a sentence and a model",
        "its predictions, layer by layer",
        "trace-sentence",
    ),
    "senses": Question(
        "How is this word used?",
        "How a word is used",
        "a corpus and some words",
        "concordances of each use",
        "senses-uses",
    ),
    "attention": Question(
        "What does attention know that counts do not?",
        "Attention and counts",
        "a corpus",
        "maps, specificities of sub-corpora and concordances",
        "attention-frequency",
    ),
    "depth": Question(
        "How should layers be split between encoder and decoder?",
        "Encoder against decoder",
        "parallel text",
        "the best design within a budget",
        "depth-sweeps",
    ),
}
"""By the section of the app, which is also the folder of its screens and the study it opens on."""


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
    Screen("ranking", "models", "Models and layers", "leaderboard"),
    Screen("ranking", "cases", "Gains and losses", "compare_arrows"),
    Screen("ranking", "neighbours", "Map and neighbours", "hub"),
    Screen("ranking", "vectors", "Vectors and model", "download"),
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
    Screen("attention", "parts_map", "Words and parts", "map", group="Sub-corpora"),
    Screen("attention", "parts_partners", "Partners", "compare_arrows", group="Sub-corpora"),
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
    Screen("depth", "compare", "Scores", "balance", group="Compare two models"),
    Screen("depth", "budget", "Training budget", "timeline", group="Compare two models"),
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
