from core import run_sweep
from tests.support.sessions import numbers_in


def test_two_gallery_models_are_compared_without_their_translations(visitor):
    visitor.open("depth-compare")
    assert "translations" in visitor.text and "--recompute" in visitor.text
    assert not visitor.test.dataframe
    visitor.set("first", "1x1-post")
    visitor.set("second", "3x3-post")
    assert "1+1" in visitor.lead and "3+3" in visitor.lead and "beyond noise" in visitor.lead


def test_the_best_model_follows_the_budget(visitor):
    visitor.open("depth-grid")
    none, smallest = (int(numbers_in(size)[0]) for size in visitor.widget("parameters").options[:2])
    visitor.set("parameters", none)
    assert visitor.lead.startswith("No model fits")
    visitor.set("parameters", smallest)
    assert "1+1" in visitor.lead and "post-norm" in visitor.lead


def test_layer_ablation_shows_the_decoder_of_another_result(visitor):
    visitor.open("depth-inside")
    visitor.set("half", "decoder")
    visitor.choose("result", "pre-norm")
    visitor.assert_whole_screen(5)
    assert "Every decoder layer is needed" in visitor.lead and "failed" not in visitor.lead
    assert any("-decoder-" in name for name in visitor.downloads)
    assert not any("-encoder-" in name for name in visitor.downloads)


def test_layer_ablation_opens_on_the_loss_increase(visitor):
    visitor.open("depth-inside")
    assert "can be removed" in visitor.lead and "Loss increase" in visitor.title_of_chart()
    assert not [title for title in visitor.widget("result").options if "Inside" in title]


def headers(session):
    return [header.value for header in session.test.main.header]


def test_a_small_sweep_opens_on_its_models_and_has_no_verdicts(owner, numbers):
    sweep = run_sweep(numbers, "de", "en", steps=120)
    owner.open("depth-sweeps")
    owner.assert_whole_screen(1)
    (rows,) = {
        tuple(one["encoding"]["y"]["scale"]["domain"]) for one in owner.charts[0]["layer"][:2]
    }
    best = sweep.cells().query("status == 'done'").nlargest(1, "dev_bleu").iloc[0]
    name = f"{best['encoder']}+{best['decoder']} post-norm"
    assert len(rows) == 4 and rows[0].endswith(name) and name in owner.lead
    assert headers(owner) == ["Every model"]
    owner.go("depth-grid")
    assert not owner.widgets("norm") and not owner.widgets("pair")


def test_a_sweep_draws_only_the_experiments_that_it_has_depths_for(owner, numbers):
    run_sweep(numbers, "de", "en", cells="1x1,2x2,3x3,1x6", seeds="4", steps=1)
    owner.open("depth-sweeps")
    ranking, curves = owner.charts
    assert ranking["title"]["text"] == "The de-en models"
    assert [panel["title"]["text"] for panel in curves["concat"]] == ["Equal depths"]
    assert "in 1 step." in owner.lead and "1+1 post-norm with seed 4" in owner.texts("warning")[0]


def test_the_gallerys_sweep_has_every_experiment_and_says_that_its_best_may_be_luck(visitor):
    visitor.open("depth-sweeps")
    assert len(visitor.charts[0]["concat"]) == 4 and "within noise" in visitor.lead
    assert headers(visitor) == ["Li and Luo's findings, at this scale", "Every model"]


def test_a_comparison_names_the_winner_first_whichever_is_chosen_first(visitor):
    visitor.open("depth-compare?first=6x6-post&second=3x11-post")
    assert "(3+11 post-norm) scores 1.0 BLEU above 6+6" in visitor.lead
    assert "Is the difference real?" in visitor.title_of_chart()
    for query in ("first=2x6-pre&second=6x2-pre", "first=6x2-pre&second=2x6-pre"):
        visitor.open(f"depth-budget?{query}")
        assert "2+6 pre-norm leads 6+2" in visitor.lead and "6+2 pre-norm decodes" in visitor.text
