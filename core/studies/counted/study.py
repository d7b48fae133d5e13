"""The counted-attention study's entry in the registry."""

from ..base import Study
from .result import CountedResult
from .sentences import summary
from .settings import CountedSettings

STUDY = Study(
    name="counted",
    paper="attention",
    command="counted",
    function_name="try_counted_attention",
    settings=CountedSettings,
    result=CountedResult,
    summary=summary,
)
