"""Methods paragraphs, captions and references, on the gallery and on the release's results."""

import re
import shutil

import pytest

import core
from core.export.contents import report_views
from core.models.options import precision_notes
from core.references import Citations, references
from core.store import results
from core.studies import phrases
from core.studies.attention import methods as of_attention
from core.studies.attention import views
from core.studies.attention.gpt import model, training
from core.studies.registry import read
from core.studies.view import figures_in
from core.studies.write_up import methods_of, with_full_caption
from tests.release.observing import FIXTURES
from tests.support.helpers import result_id


@pytest.fixture
def released(home):
    shutil.copytree(FIXTURES / "dc01704" / "results", home / "results")
    return {folder.name: core.open_result(folder.name) for folder in (home / "results").iterdir()}


def cited(result):
    return set(re.findall(r"@\w+\{(\w+),", methods_of(result).bibtex))


def test_every_stored_result_has_a_whole_paragraph_that_cites_its_references(released):
    for result in map(read, results.scan()[0]):
        methods, manifest = methods_of(result), result.manifest
        assert not re.search(r"\b(None|nan)\b|[{}]|  ", methods.paragraph), result.id
        assert manifest["input"]["name"] in methods.paragraph
        assert f"Layerscope {manifest['versions']['layerscope']}" in methods.paragraph
        for facts in manifest.get("models", [manifest["model"]] if "model" in manifest else []):
            assert facts["revision"][:12] in methods.paragraph
        assert all(one.authors in methods.paragraph for one in methods.references)


def test_every_figure_of_a_report_has_a_caption_that_names_its_data(released):
    featured = [read(one) for one in results.scan()[0] if one.manifest.get("featured")]
    for result in (*released.values(), *featured):
        for figure in figures_in(report_views(result)).values():
            own, _, data = figure.caption.partition(" Data: ")
            assert len(own) > 60 and result.manifest["input"]["name"] in data, figure.name


def test_a_result_cites_only_the_methods_that_it_used(released):
    assert not {"men2024", "gromov2024"} & cited(released["inside-bfdaa2b76b05"])
    assert {"men2024", "gromov2024"} <= cited(core.open_result("inside-001ef077fa0d"))
    assert "grave2017" in cited(released["attention-46e5a5bcfca3"])
    assert cited(released["attention-4c91f7504250"]) == {"vanni", "greenacre1984"}
    assert "association" not in methods_of(released["counted-cb99f604044e"]).paragraph


def test_a_paragraph_follows_the_settings_and_exclusions_and_names_no_folder(
    tiny, table, quick_kmeans
):
    table.write_text(table.read_text("utf-8") + "wren,No such bird here.,birds\n", "utf-8")
    result = core.analyse_layers(table, tiny("gpt2"), pooling="last", standardise=False, seed=7)
    paragraph = methods_of(result).paragraph
    expected = ("its last subword", "unstandardised", "seed was 7", "skipped 1 row", "line break")
    assert [phrase for phrase in expected if phrase not in paragraph] == []
    assert "/" not in paragraph


def test_a_sweep_states_its_failed_model_and_its_signatures():
    paragraph = methods_of(core.open_result("depth-5a8eb58dcd17")).paragraph
    assert "69 models" in paragraph and "1 model that failed to train" in paragraph
    assert "tok:13a" in paragraph and "bfloat16 for 24 models" in paragraph


def test_a_maps_caption_lists_what_it_leaves_out():
    result = core.open_result(result_id("cicero, 4,698 steps"))
    words = result.most_frequent(50, punctuation=False)
    for figure in views.maps(result, words, [result.words[words[3]], ","], None, 2).figures[:2]:
        caption = with_full_caption(result, figure).caption
        assert f"Excluded: “{result.words[words[3]]}”." in caption


def test_the_stated_optimiser_is_the_one_that_trains():
    stated = list(map(float, re.findall(r"\d\.\d+", of_attention.OPTIMISER)))
    assert stated == [training.PEAK_LEARNING_RATE, training.WEIGHT_DECAY, model._DROPOUT]


def test_the_precision_is_the_one_used_and_not_the_one_asked_for():
    for used in ("float32", "bfloat16"):
        notes = [f"gpt2: {note}" for note in precision_notes("bfloat16", used)]
        assert phrases.precision({"notes": notes}) == used


def test_every_line_of_the_bibliography_is_read_and_citations_are_by_author_and_year():
    text = (core.environment.DATA / "references.bib").read_text("utf-8")
    assert len(references()) == text.count("\n@")
    assert sum(len(one.fields) for one in references().values()) == text.count(" = ")
    assert all(one.bibtex.count("{") == one.bibtex.count("}") for one in references().values())
    cite = Citations()
    assert cite("ward1963", "li2022") == "(Ward, 1963; Li and Luo, 2022)"
    assert cite.in_text("vanni") == "Vanni et al. (n.d.)"
    assert [one.authors for one in cite.references] == ["Li and Luo", "Vanni et al.", "Ward"]
