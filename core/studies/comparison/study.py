"""The model comparison's entry in the registry."""

from ..base import Study
from .result import ComparisonResult
from .sentences import summary
from .settings import ComparisonSettings

STUDY = Study(
    name="comparison",
    paper="layers",
    command="compare",
    function_name="compare_models",
    settings=ComparisonSettings,
    result=ComparisonResult,
    summary=summary,
)
