from core.jobs import records
from pages.widgets.page.screens import SCREENS
from tests.release.observing import FIXTURES
from tests.support.homes import LAYERS, released


def test_every_screen_says_what_was_wrong_and_the_button_computes_it_again(
    owner, home, monkeypatch
):
    monkeypatch.chdir(FIXTURES)
    released(home, LAYERS)
    for screen in (one for one in SCREENS if one.study == "layers" and not one.is_form):
        owner.open(f"{screen.path}?result={LAYERS}")
        assert "chosen by k-means" in owner.texts("warning")[0] and owner.charts
    owner.press("Recompute")
    owner.press("Run it")
    owner.open("layers-new")
    owner.finish_job()
    assert owner.parameters["result"] != [LAYERS] and not owner.widgets("Recompute")
    assert records.list_jobs()[0].state == "done" and (home / "results" / LAYERS).is_dir()


def test_without_its_input_it_gives_the_command_in_place_of_the_button(owner, home):
    released(home, LAYERS)
    owner.open(f"layers-heatmaps?result={LAYERS}")
    assert not owner.widgets("Recompute") and "--recompute" in owner.text
