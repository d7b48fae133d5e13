"""The layer ablation's entry in the registry."""

from ..base import Study
from .result import AblationResult
from .sentences import summary
from .settings import AblationSettings

STUDY = Study(
    name="inside",
    paper="depth",
    command="inside",
    function_name="look_inside",
    settings=AblationSettings,
    result=AblationResult,
    summary=summary,
)
