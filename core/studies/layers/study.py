"""The Layers study's entry in the registry."""

from ..base import Study
from .result import LayersResult
from .sentences import summary
from .settings import LayersSettings

STUDY = Study(
    name="layers",
    paper="layers",
    command="layers",
    function_name="analyse_layers",
    settings=LayersSettings,
    result=LayersResult,
    summary=summary,
)
