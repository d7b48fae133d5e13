"""Sub-corpora, counts alone, and words of the user's choosing."""

from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import squareform
from scipy.stats import hypergeom

import core
from core import LayerscopeError, analyse_attention
from core.inputs.text.tokens import tokenise
from core.studies.attention import views
from core.studies.attention.counts.parts import partners_file
from core.studies.write_up import methods_of
from tests.support.corpora import SMALL_MODEL
from tests.support.inputs import write
from tests.support.sessions import numbers_in
from tests.support.subcorpora import iramuteq, write_kinds


@pytest.fixture
def kinds(tmp_path):
    return write_kinds(tmp_path / "kinds")


def totals(result, measure):
    return np.array(list(map(squareform, result.stored.arrays(partners_file(measure))["totals"])))


def test_specificities_are_the_hypergeometric_tails_of_counts_made_by_hand(kinds):
    found = analyse_attention(kinds, by="folder", counts_only=True).to_json()
    counts = {
        part.name: Counter(token for file in part.iterdir() for token in tokenise(file.read_text()))
        for part in kinds.iterdir()
    }
    whole = sum(counts.values(), Counter())
    assert found["parts"] == {part: own.total() for part, own in counts.items()}
    assert found["held_out"] is None and set(found["pearson"].values()) == {None}
    for part, own in counts.items():
        for word, frequency in whole.items():
            law = hypergeom(whole.total(), frequency, own.total())
            tail = -law.logsf(own[word] - 1) if own[word] >= law.mean() else law.logcdf(own[word])
            assert found["specificity"][part][word] == pytest.approx(tail / np.log(10), abs=1e-8)


def test_a_folder_a_variable_and_a_table_give_the_same_parts(kinds, tmp_path):
    rows = [f"{file.stem},{file.parent.name}" for file in kinds.rglob("*.txt")]
    write(tmp_path, {"a.txt": iramuteq(), "about.csv": "\n".join(["file,sort", *rows])})
    first, *others = (
        analyse_attention(source, counts_only=True, **options)
        for source, options in (
            (kinds, {"by": "folder"}),
            (tmp_path / "a.txt", {"by": "kind"}),
            (kinds, {"by": "sort", "variables": tmp_path / "about.csv"}),
        )
    )
    assert all(
        core.tables(first)["specificities"].equals(core.tables(one)["specificities"])
        for one in others
    )
    core.make_gallery(tmp_path / "gallery", [others[1].id])
    manifest = (tmp_path / "gallery" / others[1].id / "manifest.json").read_text()
    assert "--variables about.csv" in manifest and tmp_path.name not in manifest


@pytest.mark.parametrize("is_pretrained", [False, True])
def test_one_model_serves_all_parts_and_their_tables_add_up(is_pretrained, kinds, tiny):
    model = {"model": tiny("bert"), "window": 8} if is_pretrained else SMALL_MODEL
    whole, divided = (analyse_attention(kinds, **model, by=by) for by in (None, "folder"))
    assert whole.id != divided.id
    np.testing.assert_allclose(divided.attention(), whole.attention(), rtol=1e-4)
    apart = 1 - np.eye(whole.top)
    attention = totals(divided, "attention")
    np.testing.assert_allclose(attention.sum(axis=0), 2 * whole.attention() * apart, rtol=1e-4)
    if not is_pretrained:
        assert (totals(divided, "count").sum(axis=0) == whole.cooccurrence(5) * apart).all(
            axis=None
        )
    bank, loan = map(divided.words.index, ("bank", "loan"))
    assert attention[0, bank, loan] > 0 == attention[1, bank, loan]
    assert divided.parts.partner_difference(bank, "attention").p < 0.05
    assert "divided by folder into money (5 documents" in methods_of(divided).paragraph


@pytest.mark.parametrize("is_pretrained", [False, True])
def test_chosen_words_get_the_attention_that_they_have_among_all(is_pretrained, kinds, tiny):
    model = {"model": tiny("bert"), "window": 8} if is_pretrained else SMALL_MODEL
    whole, stages = analyse_attention(kinds, **model), []
    chosen = analyse_attention(
        kinds,
        **model,
        top=5,
        words="steep,BANK,muddy,loan,nowhere",
        progress=lambda stage, *_: stages.append(stage),
    )
    words = chosen.words
    assert set(words) == {"bank", "steep", "muddy", "loan"}
    assert "Not in the corpus: nowhere." in chosen.manifest["notes"]
    np.testing.assert_allclose(chosen.attention(), whole.attention().loc[words, words], rtol=1e-4)
    assert chosen.cooccurrence(2).equals(whole.cooccurrence(2).loc[words, words])


def test_other_words_reuse_the_trained_model_and_may_be_beyond_the_commonest_400(tmp_path):
    common = np.random.default_rng(0).integers(0, 450, 6000)
    write(tmp_path, {"a.txt": " ".join([*(f"w{n}" for n in common), "rare"])})
    first, stages = analyse_attention(tmp_path / "a.txt", **SMALL_MODEL), []
    assert "rare" not in first.words
    again = analyse_attention(
        tmp_path / "a.txt",
        **SMALL_MODEL,
        words=[*first.words[:3], "rare"],
        progress=lambda stage, *_: stages.append(stage),
    )
    assert again.words[-1] == "rare" and "Training" not in stages


def test_the_counts_map_of_words_in_a_random_order_is_at_its_baseline(tmp_path):
    shuffled = np.random.default_rng(0).zipf(1.3, 60_000) % 150
    write(tmp_path, {"a.txt": " ".join(f"w{n}" for n in shuffled)})
    result = analyse_attention(tmp_path / "a.txt", counts_only=True)
    for window in (1, 5, 40):
        (lead,) = views.maps(result, result.top_words, [], None, window).lead
        assert numbers_in(lead)[-1] == pytest.approx(1, abs=0.1)


def test_many_documents_are_shuffled_in_groups_that_stay_within_a_part(kinds, monkeypatch):
    alone = analyse_attention(kinds, by="folder", counts_only=True).specificity()
    monkeypatch.setattr("core.studies.attention.counts.division.MAX_UNITS", 5)
    grouped = analyse_attention(kinds, by="folder", counts_only=True, recompute=True)
    assert grouped.parts.partition.counts.tolist() == [3, 3] and grouped.specificity().equals(alone)


def test_parts_of_one_document_have_no_baseline_and_say_so(kinds):
    result = analyse_attention(kinds, by="file", counts_only=True)
    assert core.tables(result)["specificities"]["p"].isna().all()
    assert not any(result.to_json()["marked"].values())
    assert "too few documents for a test" in methods_of(result).paragraph
    assert "too few documents to shuffle" in methods_of(result).paragraph


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "genre"}, 'no variable "genre". Choose from: folder, file, document'),
        ({"content_words": True}, "needs the corpus's language"),
        ({"tags": "NOUN"}, "It has no tags"),
        ({"words": "bank,x,y"}, "Only 1 of the chosen words.*Not in the corpus: x, y"),
        ({"steps": 5}, "need no model"),
        ({"span": 3}, "comparing sub-corpora"),
    ],
)
def test_what_cannot_be_done_is_explained(options, message, kinds):
    with pytest.raises(LayerscopeError, match=message):
        analyse_attention(kinds, counts_only=True, **options)


def test_a_listed_form_of_a_lemma_is_not_called_absent(tmp_path):
    write(tmp_path, {"a.txt": "The workers read books. A worker writes a book. " * 20})
    options = {"lemmatise": True, "language": "en", "counts_only": True}
    result = analyse_attention(tmp_path / "a.txt", words="workers,book,read,write", **options)
    assert any(note.endswith("workers as worker.") for note in result.manifest["notes"])
    assert "“workers”" not in methods_of(result).paragraph
