"""Which specific words are marked, and what copies of a document do to the tests of parts."""

import shutil

import numpy as np
import pandas as pd
import pytest

import core
from core.store import results
from core.studies.attention import part_views, sentences
from core.studies.write_up import methods_of
from tests.release.observing import FIXTURES


def random_texts(count, length=150):
    """Each has favourite words of its own."""
    generator = np.random.default_rng(0)
    shares = generator.dirichlet(np.full(60, 0.5), count)
    return [" ".join(f"w{n}" for n in generator.choice(60, length, p=own)) for own in shares]


@pytest.fixture
def analyse(tmp_path):
    def run(texts, labels, **options):
        pd.DataFrame({"text": texts, "kind": labels}).to_csv(tmp_path / "texts.csv", index=False)
        return core.analyse_attention(
            tmp_path / "texts.csv", by="kind", counts_only=True, **options
        )

    return run


def test_a_parts_word_is_marked_one_documents_is_not_and_two_parts_are_mirrors(analyse):
    texts = [text + " crown" * 3 * (n < 10) for n, text in enumerate(random_texts(30))]
    texts[0] += " Quince" * 90
    result = analyse(texts, ["a"] * 10 + ["b"] * 20)
    assert result.to_json()["marked"] == {"a": ["crown"], "b": []}
    a, b = (result.parts.specificities(part).set_index("word") for part in (0, 1))
    assert a["specificity"].idxmax() == "Quince"
    assert a.loc[["crown", "Quince"], "documents"].tolist() == [10, 1]
    assert a[["p", "q", "marked"]].equals(b[["p", "q", "marked"]])
    assert (result.parts.marks[0] == -result.parts.marks[1]).all()
    (lead,) = part_views.specificities(result.parts, part_views.kept_words(result.parts), 0).lead
    assert "“crown”" in lead and "30 uses" in lead
    assert "Quince" not in " ".join(sentences.summary(result))
    assert "(Benjamini and Hochberg, 1995)" in methods_of(result).paragraph


def test_a_word_whose_score_and_ranks_disagree_is_not_marked(analyse):
    texts = [text + " crown" * (n < 15) for n, text in enumerate(random_texts(30))]
    texts[-1] += " crown" * 200
    table = core.tables(analyse(texts, ["a"] * 15 + ["b"] * 15))["specificities"]
    crown = table[table["word"] == "crown"]
    assert (crown["q"] < 0.05).all() and not crown["marked"].any()


def test_pooling_for_the_shuffles_changes_no_test_or_count(analyse, monkeypatch):
    texts, labels = random_texts(40, 12), ["a", "b"] * 20
    alone = core.tables(analyse(texts, labels))["specificities"]
    monkeypatch.setattr("core.studies.attention.counts.division.MAX_UNITS", 6)
    pooled = analyse(texts, labels, recompute=True)
    assert len(pooled.parts.partition.parts) == 6
    assert core.tables(pooled)["specificities"].equals(alone)
    held = alone.set_index(["part", "word"])["documents"]
    assert held["a", "w7"] == sum("w7" in text.split() for text in texts[::2])


def test_five_copies_of_each_document_are_no_more_evidence_than_one(analyse):
    texts, labels = random_texts(12), ["a", "b"] * 6
    once, copied = analyse(texts, labels).parts, analyse(texts * 5, labels * 5)
    words, columns = part_views.kept_words(once), ["documents", "part_documents", "p", "marked"]
    assert copied.parts.difference(words).p == once.difference(words).p > 0.05
    assert copied.parts.specificities(0)[columns].equals(once.specificities(0)[columns])
    assert (copied.parts.differing_words("count")["p"] == once.differing_words("count")["p"]).all()
    assert "60 documents count as 12" in methods_of(copied).paragraph


def test_copies_in_different_parts_are_counted_but_are_no_evidence(analyse):
    texts, labels = random_texts(13), ["a", "b"] * 6
    without = analyse(texts[:12], labels, top=20, words="w1,w2,w3,w4,w5").parts
    shared = analyse(
        texts[:12] + texts[12:] * 31, [*labels, *"a" * 30, "b"], top=20, words="w1,w2,w3,w4,w5"
    )
    assert shared.parts.sizes.tolist() == [36 * 150, 7 * 150]
    assert "left out of every shuffle and test: 31 documents" in shared.manifest["notes"][-1]

    def tests(parts):
        at = parts.compared.index("w1")
        deviations = parts.partners(at, 0, "count").set_index("partner")["deviations"]
        p = parts.specificities(0).set_index("word")["p"]
        return [*p[["w1", "w2"]], parts.partner_difference(at, "count").p, deviations["w2"]]

    assert tests(shared.parts) == pytest.approx(tests(without))


@pytest.mark.parametrize("more", [0, 1, 9])
def test_parts_that_hold_the_same_documents_say_that_there_are_too_few(analyse, more):
    texts = random_texts(6 + more)
    result = analyse(texts[:6] * 2 + texts[6:], ["a"] * 6 + ["b"] * (6 + more))
    assert "too few documents to test" in " ".join(sentences.summary(result))
    assert "specificities" in core.tables(result) and not result.parts.marks.any()


def test_an_earlier_result_has_no_marks_and_says_that_they_were_wrong(home):
    name = "attention-3b1185cac37e"
    shutil.copytree(FIXTURES / "7183475" / "results" / name, home / "results" / name)
    result = core.open_result(name)
    assert "marks on specific words were wrong" in result.stored.outdated_notice[0]
    table = core.tables(result)["specificities"]
    assert not table["marked"].any() and table["documents"].between(0, 16).all()
    assert "Wilcoxon" not in methods_of(result).paragraph
    assert "no test across" in part_views.specificities(result.parts, (0, 1), 0).warnings[0]


def test_an_earlier_result_keeps_the_words_of_its_own_stop_list(home):
    written = results.read_as_written(FIXTURES / "7183475" / "results" / "attention-3b1185cac37e")
    written.manifest["settings"] |= {"content_words": True, "language": "en", "without": ["Fox"]}
    (home / "results").mkdir(parents=True)
    results.write(home / "results", written.manifest, written.read_all())
    result = core.open_result(written.id)
    kept = set(result.parts.words["word"][result.parts.is_selected])
    assert "owl" in kept and not {"old", "the", ".", "fox"} & kept
    assert "Stopwords ISO" in methods_of(result).paragraph
