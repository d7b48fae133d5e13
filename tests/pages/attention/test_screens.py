from core import open_result
from tests.support.helpers import result_id
from tests.support.sessions import numbers_in


def test_the_map_follows_the_words_and_the_head_chosen(visitor):
    def words():
        return visitor.table("attention-map")["word"].tolist()

    visitor.open("attention-map")
    outliers = visitor.widget("without").value
    assert outliers and len(words()) == 300 - len(outliers)
    visitor.set("without", [])
    assert len(words()) == 300
    visitor.set("top", 250)
    assert len(words()) == 250 and ";" in words()
    visitor.set("punctuation", False)
    assert ";" not in words()
    visitor.set("head", 2)
    assert "head 2" in visitor.title_of_chart()


def test_attention_against_frequency_cautions_and_follows_the_measure(visitor):
    visitor.open("attention-frequency")
    assert "no sign of learning" in visitor.lead
    visitor.set("measure", "residual")
    both_sides = numbers_in(visitor.lead)
    visitor.set("sides", "left")
    assert "Allowing for word frequency" in visitor.lead and numbers_in(visitor.lead) != both_sides


def test_attention_against_frequency_draws_another_corpus_only_on_request(owner, sample):
    def corpora():
        return owner.table("pearson-by-window")["corpus"].unique().tolist()

    own, shipped = sample("attention"), "shakespeare, 5,047 steps"
    owner.open(f"attention-frequency?result={own.id}")
    assert corpora() == [own.title]
    owner.open(f"attention-frequency?result={result_id(shipped)}")
    assert corpora() == [shipped]
    owner.set("compare", [own.id])
    assert corpora() == [shipped, own.title]


def test_a_gallery_result_says_that_it_has_no_weights(visitor):
    visitor.open("attention-training")
    assert "weights" in visitor.text and "--recompute" in visitor.text


def test_a_pretrained_model_shows_its_heads_and_no_training(visitor):
    visitor.open("attention-heads")
    visitor.assert_whole_screen(1)
    visitor.set("result", result_id("shakespeare, read by gpt2, 50,046 tokens, top 100"))
    visitor.assert_whole_screen(2)
    assert "first position" in visitor.text
    for path, charts in (("attention-pairs", 4), ("attention-frequency", 2)):
        visitor.go(path)
        visitor.assert_whole_screen(charts)
    visitor.go_to_tab("attention-training")
    assert "no training" in visitor.lead and not visitor.charts


def test_counted_attention_gives_its_perplexity(visitor):
    visitor.open("attention-counted")
    runs = open_result(visitor.parameters["result"]).runs()
    means = runs.groupby("variant")["perplexity"].mean().round(1)
    assert "worse than learned" in visitor.lead
    assert numbers_in(visitor.lead)[1:] == [means["association"], means["learned"]]
    assert set(means) <= set(numbers_in(visitor.text))
