import pytest

from core import analyse_attention
from tests.support.commands import refused_by


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ({"heads": 3}, "multiple of 3"),
        ({"softmax": "hard"}, "adaptive, full"),
        ({"precision": "half"}, "auto, float32, bfloat16"),
        ({"softmax": "full", "model": "any"}, "leaving out --softmax"),
        ({"steps": 0}, "steps is 0"),
        ({"top": 10**6}, "from 5 to 2,000"),
        ({"preset": "slow"}, "quick, full"),
        ({"window": 256}, "too small.*at least 5,140 tokens"),
    ],
)
def test_a_bad_setting_says_what_is_needed(corpus, settings, phrase):
    with refused_by("attention", phrase):
        analyse_attention(corpus / "0.txt", **settings)
