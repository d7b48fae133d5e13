from core import analyse_attention
from core.studies import concordance
from tests.support.corpora import SMALL_MODEL


def test_a_concordance_has_a_line_for_each_count(corpus):
    result = analyse_attention(corpus, **SMALL_MODEL, blocks=2)
    assert result.heads[-1] == "Layer 2, head 2"
    text, counts = result.corpus(), result.cooccurrence(10)
    for word, partner in (("red", "fox"), ("the", "the"), ("noir", "the")):
        found = concordance.occurrences(
            text, *(concordance.positions_of(text, one) for one in (word, partner)), 10
        )
        assert len(found) == counts.loc[word, partner]
        lines = concordance.lines(text, concordance.evenly_spread(found, 5))
        assert all({a, b} == {word, partner} for a, b in lines[["first", "second"]].to_numpy())
