import logging

import altair as alt
import pandas as pd
import pytest

from core.figures import fonts
from core.figures.figure import Figure

# Linear B, which hardly any machine has a font for, stands in for a script that is missing.
_RARE = "\U00010000\U00010001"


def test_scripts_of_the_built_in_font_need_no_warning():
    assert not fonts.missing_font_warnings("pâté łąka ρ “x” привет 3 × 4")


@pytest.mark.parametrize(
    ("text", "font"),
    [("한국어", "Noto Sans CJK"), ("हिन्दी", "Noto Sans Devanagari"), ("ไทย", "Noto Sans Thai")],
)
def test_the_font_is_named_only_if_its_letters_are_drawn_as_the_empty_box(monkeypatch, text, font):
    monkeypatch.setattr(fonts, "_drawn", lambda letter: b"the same box")
    (warning,) = fonts.missing_font_warnings(f"a {text}")
    assert f"Install the font {font}," in warning
    monkeypatch.setattr(fonts, "_drawn", str.encode)
    assert not fonts.missing_font_warnings(text)


def test_a_png_and_its_screen_warn_but_an_svg_does_not(caplog):
    if not fonts.missing_font_warnings(_RARE):
        pytest.skip("this machine has a font for Linear B")
    table = pd.DataFrame({"word": [_RARE], "count": [1]})
    figure = Figure("words", "Words", alt.Chart(table).mark_text().encode(text="word:N"), table)
    with caplog.at_level(logging.WARNING):
        figure.image("svg")
        assert not caplog.messages
        figure.image("png")
    assert caplog.messages == figure.font_warnings != []
