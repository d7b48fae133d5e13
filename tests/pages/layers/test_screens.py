import pytest

from core import open_result
from core.measures.groups import suggested_count
from tests.support.helpers import result_id
from tests.support.sessions import numbers_in

FEATURED, LARGE = "bert-base-cased on wordnet4", "roberta-large on wordnet4"


def test_the_featured_result_is_shown_first(visitor):
    visitor.open("layers-heatmaps")
    assert visitor.parameters["result"] == result_id(FEATURED)
    visitor.assert_whole_screen(2)


def test_clustering_quality_warns_of_a_confound_and_offers_the_vectors(visitor):
    visitor.open("layers-quality")
    (warning,) = visitor.texts("warning")
    assert "subword split" in warning
    assert visitor.table(f"vectors-{visitor.widget('layer').value}").shape == (679, 3 + 768)


def test_the_cut_and_the_layer_follow_the_user_from_screen_to_screen(visitor):
    large = result_id(LARGE)
    visitor.open(f"layers-dendrogram?result={large}&groups=5&layer=7")
    assert "5 groups" in visitor.lead
    visitor.set("groups", 6)
    assert "6 groups" in visitor.lead
    visitor.set("by", "height")
    visitor.set("height", min(map(float, visitor.widget("height").options)))
    assert numbers_in(visitor.lead) == list(range(1, 25)) and "any words" in visitor.lead
    visitor.go("layers-pca")
    assert visitor.parameters == {"result": large, "groups": "24", "layer": "7"}
    visitor.set("layer", 8)
    assert "layer 8" in visitor.title_of_chart() and "{8}" in visitor.title_of_chart()


def test_another_result_clears_the_cut(visitor):
    def groups():
        return "".join(visitor.test.sidebar.html.values).count('class="ls-chip"')

    visitor.open(f"layers-heatmaps?result={result_id(LARGE)}&groups=7")
    assert groups() == 7
    visitor.set("result", result_id("gpt2 on wordnet4"))
    assert visitor.parameters == {"result": result_id("gpt2 on wordnet4")}
    assert 1 < groups() < 7


def test_pca_shows_every_layers_circle_at_once(visitor):
    visitor.open(f"layers-pca?result={result_id(LARGE)}")
    visitor.set("view", "circles")
    assert "circles" in visitor.title_of_chart()
    assert visitor.table("pca-circles")["layer"].nunique() == 24


def test_a_stale_link_opens_with_the_defaults_and_a_warning(visitor):
    visitor.open("layers-ranks?result=gone&layers=99&groups=x&word=-4&top=0&linkage=none")
    (warning,) = visitor.texts("warning")
    assert "gone" in warning
    visitor.assert_whole_screen(2)


def test_a_searched_word_shows_its_sentences_on_ranks_and_pca(visitor):
    visitor.open(f"layers-ranks?result={result_id('bert-base-cased on starter')}")
    visitor.choose("word", "bank (finance")
    assert "The bank turned down their request" in visitor.text
    assert "We sat on the bank" in visitor.text
    visitor.go("layers-pca")
    assert "The bank turned down their request" in visitor.text
    table = visitor.table(f"pca-words-{visitor.widget('layer').value}")
    assert len(table) == 200 and {"word", "axis_1", "axis_2"} <= set(table)


@pytest.mark.usefixtures("public_data")
def test_a_gallery_result_fetches_its_sentences_on_request(owner):
    owner.open(f"layers-ranks?result={result_id('bert-base-cased on yahoo-topics')}")
    assert "is not included" in owner.text and not owner.marked
    owner.press("Download the sentences")
    assert owner.marked


def test_a_comparison_does_not_follow_the_user_to_the_other_screens(visitor):
    visitor.open("layers-compare")
    assert visitor.parameters["result"].startswith("comparison-")
    assert visitor.links("layers-heatmaps") == ["layers-heatmaps?"]


def test_the_comparison_opens_on_the_middle_layers_best_match(visitor):
    visitor.open("layers-compare")
    visitor.assert_whole_screen(2)
    assert "6 of bert-base-cased" in visitor.lead and "11 of roberta-large" in visitor.lead


def test_the_other_screens_offer_each_model_of_the_users_comparison(owner, sample):
    comparison = sample("comparison")
    owner.open("layers-compare")
    for path in ("heatmaps", "dendrogram", "ranks", "pca", "quality"):
        owner.go(f"layers-{path}")
        assert "your comparison" in owner.texts("info")[0]
        assert owner.widgets("Run tiny\\-bert alone")
    owner.press(f"alone-{comparison.models[1]}")
    owner.work_on_job()

    owner.open(f"layers-quality?result={result_id(FEATURED)}")
    assert not owner.widgets(f"alone-{comparison.models[1]}")
    (link,) = owner.links("layers-quality", owner.test.main)
    owner.open(link)
    alone = open_result(owner.parameters["result"])
    assert alone.title == "tiny-gpt2 on words.csv" and not owner.texts("info")
    owner.go("layers-compare")
    assert owner.links("layers-quality", owner.test.main) == [link]
    assert owner.widgets(f"alone-{comparison.models[0]}")


def test_the_dendrograms_help_says_why_the_widest_gap_is_not_suggested(visitor):
    visitor.open("layers-dendrogram")
    merges = open_result(visitor.parameters["result"]).stack.dendrograms["adjacent"].copy()
    merges[-1, 2] *= 100
    assert suggested_count(merges) == 3 and visitor.widgets("Suggested: 3 groups")
    assert "from 3 groups up to half" in " ".join(visitor.test.main.markdown.values)
