from core.studies.attention.analysis import correlation_tables, paired_maps, pairs
from core.studies.attention.charts import correspondence, frequency, training
from core.studies.attention.charts.pairs import extreme_pairs, top_partners
from core.studies.attention.gpt.generation import generate
from tests.support.figures import drawn_texts


def test_every_figure_draws(sample):
    result = sample("attention")
    generated = generate(result, "the red", 1, 0)
    words = result.most_frequent(300, punctuation=True)
    both, table = (
        paired_maps.draw(result, words, None, 2, (0, 1)),
        pairs.pair_table(result, words, 0, 5),
    )
    left = result.correlations(words, "residual", True)
    long = correlation_tables.long_table({"<b>tale": left, "again": left})
    figures = [
        correspondence.one_map(both.attention, (0, 1), "Attention, all heads", [], "fox"),
        correspondence.fitted_map(both, ["a"], None),
        correspondence.scree({"Attention": both.attention, "Co-occurrence": both.counts}),
        frequency.correlation_by_window(long, "residual"),
        frequency.pair_scatter(table, 5, ("red", "fox")),
        top_partners(pairs.partners(result, words, result.words.index("red"), 0, 5), "count", True),
        extreme_pairs(pairs.extremes(table, 1, 14)[0], "favoured"),
        training.learning_curves(result),
        training.drift(result, "rank"),
        training.attention_matrix(
            generated.prompt + generated.continuation, generated.attention, None
        ),
    ]
    texts = {figure.name: drawn_texts(figure) for figure in figures}
    assert all(texts.values())
    assert "<b>tale" in texts["residual-by-window"] and "fox" in texts["partners-by-count"]
    assert "fox" in texts["attention-map"] and texts["attention-matrix"].count("red") >= 2
