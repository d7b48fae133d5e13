"""The Depth study's entry in the registry."""

from ..base import Study
from .result import DepthResult
from .sentences import summary
from .settings import DepthSettings

STUDY = Study(
    name="depth",
    paper="depth",
    command="sweep",
    function_name="run_sweep",
    settings=DepthSettings,
    result=DepthResult,
    summary=summary,
)
