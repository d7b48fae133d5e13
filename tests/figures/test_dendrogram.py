from core import open_result
from core.figures import dendrogram
from tests.support.figures import drawn_texts
from tests.support.helpers import result_id


def test_the_dendrogram_shows_every_layer_and_each_groups_stability():
    stack = open_result(result_id("roberta-large on wordnet4")).stack
    cut = stack.cut("average", 5)
    texts = drawn_texts(dendrogram.dendrogram(stack, cut, 0.001))
    assert {str(layer) for layer in range(1, 25)} <= set(texts)
    assert sum(text.endswith("%") for text in texts) == 5
