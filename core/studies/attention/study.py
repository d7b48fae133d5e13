"""The Attention study's entry in the registry."""

from ..base import Study
from .result import AttentionResult
from .sentences import summary
from .settings import AttentionSettings

STUDY = Study(
    name="attention",
    paper="attention",
    command="attention",
    function_name="analyse_attention",
    settings=AttentionSettings,
    result=AttentionResult,
    summary=summary,
)
