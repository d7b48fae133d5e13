"""Every screen. Their paths are public: links to them must keep working."""

from dataclasses import dataclass

from core.environment import ROOT

OVERVIEW = "overview"


@dataclass(frozen=True)
class Screen:
    """`section` is a part of the side panel, and the folder that holds the `script`.

    A screen shows the study named like its section, unless `shows` names another.
    """

    section: str
    script: str
    title: str
    icon: str
    shows: str = ""
    custom_path: str = ""

    @property
    def study(self) -> str:
        return self.shows or self.section

    @property
    def path(self) -> str:
        if self.section == OVERVIEW:
            return "" if self.script == "home" else self.script
        return self.custom_path or f"{self.section}-{self.script}"

    @property
    def file(self) -> str:
        return str(ROOT / "pages" / self.section / f"{self.script}.py")


SCREENS = (
    Screen(OVERVIEW, "home", "Home", "home"),
    Screen(OVERVIEW, "findings", "Findings", "fact_check"),
    Screen(OVERVIEW, "results", "Results", "folder_open"),
    Screen("layers", "heatmaps", "Layer heatmaps", "grid_on"),
    Screen("layers", "dendrogram", "Dendrogram cutter", "account_tree"),
    Screen("layers", "ranks", "Word ranks", "format_list_numbered"),
    Screen("layers", "pca", "PCA", "scatter_plot"),
    Screen("layers", "quality", "Best layer", "query_stats"),
    Screen("layers", "compare", "Compare models", "difference", "comparison"),
    Screen("layers", "new", "New analysis", "add_circle"),
    Screen("ranking", "models", "Models and layers", "leaderboard"),
    Screen("ranking", "neighbours", "Map and neighbours", "hub"),
    Screen("ranking", "vectors", "Vectors and model", "download"),
    Screen("ranking", "new", "New ranking", "add_circle"),
    Screen("pruning", "costs", "Layer costs", "bar_chart"),
    Screen("pruning", "smaller", "Smaller model", "content_cut"),
    Screen("pruning", "new", "New search", "add_circle"),
    Screen("attention", "map", "Correspondence map", "map"),
    Screen("attention", "frequency", "Attention against frequency", "show_chart"),
    Screen("attention", "pairs", "Word pairs", "compare_arrows"),
    Screen("attention", "heads", "Heads", "apps"),
    Screen("attention", "training", "Training", "model_training"),
    Screen("attention", "counted", "Counted attention", "calculate", "counted"),
    Screen("attention", "new", "New analysis", "add_circle"),
    Screen("depth", "sweeps", "Depth sweeps", "ssid_chart"),
    Screen("depth", "grid", "Grid and cost", "grid_view"),
    Screen("depth", "compare", "Compare two models", "balance"),
    Screen("depth", "budget", "Training budget", "timeline"),
    Screen("depth", "ablation", "Layer ablation", "layers", "inside", "depth-inside"),
    Screen("depth", "new", "New sweep", "add_circle"),
)
_CARRIED = {
    OVERVIEW: (),
    "layers": ("result", "layer", "linkage", "groups", "word"),
    "attention": ("result", "word", "partner", "window", "head", "top", "punctuation"),
    "ranking": ("result", "choice", "word"),
    "pruning": ("result", "drop", "budget", "rise"),
    "depth": ("result", "pair"),
    "comparison": ("result", "first", "second"),
}


def carried_parameters(study: str) -> tuple[str, ...]:
    """The URL parameters that follow the user from one of a study's screens to another."""
    return _CARRIED.get(study, ("result",))


def form_of(section: str) -> Screen:
    return next(s for s in SCREENS if s.section == section and s.script == "new")


def first_of(study: str) -> Screen:
    return next(screen for screen in SCREENS if screen.study == study)


def at_path(path: str) -> Screen:
    return next(screen for screen in SCREENS if screen.path == path)
