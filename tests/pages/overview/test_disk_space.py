from core import environment, list_results
from core.inputs.reading.uploads import keep_upload
from core.jobs import control, records
from tests.support.homes import SWEEP, interrupted, released


def test_the_space_is_shown_by_kind_and_freed(owner):
    upload = keep_upload("old.csv", bytes(3 * 2**20))
    owner.open("results")
    shown = owner.test.dataframe[1].value.set_index("Kind")
    assert shown.loc["Uploads"].tolist() == ["3.0 MB", "3.0 MB"]
    owner.press("free")
    assert "Freed 3.0 MB" in owner.text and not upload.exists()


def test_a_partial_copy_behind_the_gallerys_can_be_deleted(owner, home, tmp_path, monkeypatch):
    interrupted(home, "depth")
    monkeypatch.setattr(environment, "GALLERY", released(tmp_path, SWEEP).folder.parent)
    owner.open("results")
    assert "3 models to train" in owner.text
    owner.press("Delete your copy…")
    owner.press("Delete it")
    assert list_results()["id"].tolist() == [SWEEP] and not list(home.glob("*/*[0-9a-f]"))


def test_running_a_gallery_sweep_gives_an_estimate_and_waits_for_a_yes(owner, home, monkeypatch):
    started = []

    def start(*request):
        started.append(request)
        return records.read_job(home / "jobs" / "absent")

    monkeypatch.setattr(control, "start", start)
    owner.open("depth-compare")
    owner.press("Run it on this machine")
    assert "This is about 3.8 h of work." in owner.texts("lead", owner.test[2])
    owner.press("Not now")
    assert not started and not records.list_jobs()
    owner.press("Run it on this machine")
    owner.press("Run it")
    ((study, _, arguments),) = started
    assert study == "depth" and arguments["recompute"]
