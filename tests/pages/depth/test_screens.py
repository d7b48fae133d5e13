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
    assert visitor.lead.startswith("No ") and "budget" in visitor.lead
    visitor.set("parameters", smallest)
    assert "1+1" in visitor.lead and "post-norm" in visitor.lead


def test_layer_ablation_shows_the_decoder_of_another_result(visitor):
    visitor.open("depth-inside")
    visitor.set("half", "decoder")
    visitor.choose("result", "pre-norm")
    visitor.assert_whole_screen(5)
    assert "of 12 decoder layers" in visitor.lead and "failed" not in visitor.lead
    assert any("-decoder-" in name for name in visitor.downloads)
    assert not any("-encoder-" in name for name in visitor.downloads)
