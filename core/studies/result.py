"""The base of every study's result."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial, wraps
from itertools import pairwise
from typing import Any, ClassVar, Generic, TypeVar, cast

from ..arrays import Arrays
from ..errors import LayerscopeError
from ..figures import widths
from ..store.manifest import split_command
from ..store.results import StoredResult
from .flags import Columns, Repeated, Switch
from .settings import Settings

Facts = TypeVar("Facts")
_Function = TypeVar("_Function", bound=Callable[..., Any])


class Result(ABC, Generic[Facts]):
    """A stored result, read without a model. Public: `id`, `title` and `to_json`.

    `facts` is the manifest again, typed with the keys that the study adds to it.
    """

    caches_states: ClassVar[bool] = False  # Whether its study uses the hidden-state cache.

    def __init__(self, stored: StoredResult) -> None:
        self.stored, self.manifest = stored, stored.manifest
        self.id, self.title = stored.id, stored.title
        self.facts = cast(Facts, stored.manifest)
        self.caches: dict[object, Callable[..., Any]] = {}

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.id}: {self.title}>"

    def __reduce__(self) -> tuple[type, tuple[StoredResult]]:
        return type(self), (self.stored,)

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """What the study's command prints with --json. An undefined value is None."""

    @property
    @abstractmethod
    def settings(self) -> Settings:
        """The settings that give this result."""

    @property
    def repeat_settings(self) -> Settings:
        """`settings`, plus input options such as the encoding, taken from the stored command."""
        settings, words = self.settings, split_command(self.manifest["command"])
        known, found = settings.non_default(), dict[str, Any]()
        for name, flag in settings.flags().items():
            option = flag.option(name)
            if flag.role == "input" and name not in known and option in words:
                values = [value for word, value in pairwise(words) if word == option]
                if isinstance(flag, Switch):
                    found[name] = True
                else:
                    found[name] = values if isinstance(flag, Columns | Repeated) else values[0]
        return replace(settings, **found)

    @property
    def seconds_to_compute(self) -> float:
        """How long the whole computation took, on the machine that did it."""
        return self.manifest["seconds"]

    @property
    def needed_checkpoints(self) -> set[str]:
        """The checkpoints that later work on this result reads. `clean` keeps them."""
        return set()

    @property
    def checkpoints(self) -> set[str]:
        """Checkpoints to delete with this result, besides those recorded in `store.runs`."""
        return self.needed_checkpoints

    @property
    def is_complete(self) -> bool:
        """False if running it again has work to do: it was saved part-way, or has a known fault."""
        return True

    def gallery_files(self, featured: bool, with_text: bool) -> dict[str, bytes]:
        """The files to publish. Override to leave out bulky ones, and text unless `with_text`."""
        return self._files_except()

    def _files_except(self, *left_out: str) -> dict[str, bytes]:
        names = self.manifest["files"]
        return {name: self.stored.read(name) for name in names if name not in left_out}

    def measure(self, name: str) -> Arrays:
        """Read the arrays of one of the `measures.registry.MEASURES`."""
        if not self.stored.has(f"{name}.npz"):
            raise MissingMeasureError(self, name)
        return self.stored.arrays(f"{name}.npz")

    def measure_if_stored(self, name: str) -> Arrays:
        """The same, but empty if the measure does not apply or the result is older than it."""
        return self.measure(name) if self.stored.has(f"{name}.npz") else {}


class MissingMeasureError(LayerscopeError):
    """The result was stored before a measure existed. The app offers to compute it."""

    def __init__(self, result: Result[Any], measure: str) -> None:
        super().__init__(
            f'This result lacks the measure "{measure}". To compute it, run: '
            f"{result.manifest['command']} --recompute"
        )
        self.result, self.measure = result, measure


def cached_per_result(function: _Function) -> _Function:
    """Cache a function of a result and hashable arguments, for as long as that result is open.

    Phones have a cache of their own, since the function may draw a chart.
    """

    @wraps(function)
    def cached(result: Result[Any], *arguments: Any, **keywords: Any) -> Any:
        key = function, widths.is_narrow()
        if key not in result.caches:
            result.caches[key] = lru_cache(maxsize=32)(partial(function, result))
        return result.caches[key](*arguments, **keywords)

    return cast(_Function, cached)
