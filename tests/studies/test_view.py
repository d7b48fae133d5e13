import pytest

import core
from core.figures.figure import Figure
from core.studies.registry import STUDIES
from core.studies.view import View, combine, figures_in
from tests.support.results import KINDS


def test_combined_views_have_each_sentence_and_the_first_figure_of_each_name():
    first, later, other = (Figure(name, text, None, None) for name, text in ("a1", "a2", "b3"))
    one = View("One", ["same", "x"], [first], ["warning"], ["note"])
    two = View("Two", ["same", "y"], [later, other], ["warning"], ["another"])
    wanted = View("One", ["same", "x", "y"], [first, other], ["warning"], ["note", "another"])
    assert combine([one, two]) == wanted


@pytest.mark.parametrize("kind", KINDS)
def test_export_has_the_very_figures_of_the_studys_views(kind, sample, monkeypatch, tmp_path):
    result = sample(kind)
    module = STUDIES[result.stored.study].module("views")
    views, drawn = list(module.report(result)), {}

    def image(figure, image_format):
        assert drawn.setdefault(figure.name, figure) is figure
        return b"<svg/>"

    monkeypatch.setattr(module, "report", lambda _: views)
    monkeypatch.setattr(Figure, "image", image)
    files = {file.name for file in core.export_result(result, tmp_path / "out")}
    figures = figures_in(views)
    assert figures and list(drawn) == list(figures)
    for name, figure in figures.items():
        assert drawn[name].chart is figure.chart and {f"{name}.svg", f"{name}.csv"} <= files
