"""The base of every study's result."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial, wraps
from itertools import pairwise
from typing import Any, ClassVar, Generic, TypeVar, cast

from ..arrays import Arrays
from ..store.manifest import split_command
from ..store.stored import Change, StoredResult
from .flags import Columns, Repeated, Switch
from .settings import Settings

Facts = TypeVar("Facts")
_Function = TypeVar("_Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Public:
    """What may be published of a result. Whatever is not named here stays home.

    `facts` names the keys that the study adds to the manifest, and `files` each file's columns or
    arrays. Names are separated by spaces, and * stands for any letters. A file's mask first puts
    stand-ins in place of private values, in columns that the screens cannot do without.
    """

    facts: str
    files: Mapping[str, str]
    masks: Mapping[str, Change] = field(default_factory=dict)


class Result(ABC, Generic[Facts]):
    """A stored result, read without a model. Public: `id`, `title` and `to_json`.

    `facts` is the manifest again, typed with the keys that the study adds to it.
    """

    caches_states: ClassVar[bool] = False  # Whether its study uses the hidden-state cache.
    also_trains: ClassVar[bool] = False  # Whether such a study keeps checkpoints as well.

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

    def public(self, with_text: bool) -> Public | None:
        """Name what may be published. A study that does not override this is never published."""
        return None

    @property
    def has_public_input(self) -> bool:
        """Whether all its input is from the catalogue."""
        return not self.stored.sources

    def self_contained(self) -> StoredResult:
        """The result, with any input that later work on it reads, to put in a zip."""
        return self.stored

    def measure(self, name: str) -> Arrays:
        """Read the arrays of one of the `layer_measures.MEASURES`."""
        return self.stored.arrays(f"{name}.npz")

    def measure_if_stored(self, name: str) -> Arrays:
        """The same, but empty if the result has none, as when the measure does not apply."""
        return self.measure(name) if self.stored.has(f"{name}.npz") else {}


def cached_per_result(function: _Function) -> _Function:
    """Cache a function of a result and hashable arguments, for as long as that result is open."""

    @wraps(function)
    def cached(result: Result[Any], *arguments: Any, **keywords: Any) -> Any:
        if function not in result.caches:
            result.caches[function] = lru_cache(maxsize=32)(partial(function, result))
        return result.caches[function](*arguments, **keywords)

    return cast(_Function, cached)
