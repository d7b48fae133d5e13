import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.studies.depth.analysis.noise import bleu_from_counts
from core.studies.depth.translator import scoring

SENTENCES = st.lists(st.sampled_from("abc."), max_size=8).map(" ".join)


def test_a_known_bleu():
    outputs = ["the cat sat on the mat", "dogs bark at night here"]
    references = ["the cat sat on the mat", "birds sing in the morning"]
    assert scoring.scores(outputs, references)["bleu"] == pytest.approx(56.77, abs=0.005)


@given(st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=6))
def test_bleu_from_counts_is_sacrebleus(pairs):
    outputs, references = map(list, zip(*pairs, strict=True))
    found = bleu_from_counts(scoring.sentence_counts(outputs, references).sum(axis=0))
    assert found == pytest.approx(scoring.bleu(outputs, references))


@pytest.mark.parametrize(
    ("reference", "tokeniser"),
    [
        ("猫在花园里睡觉。", "zh"),
        ("请用 Python 打开 README 文件。", "zh"),
        ("猫は庭で寝ています。", "char"),
        ("고양이가 정원에서 잔다.", "char"),
        ("แมวนอนอยู่ในสวน", "char"),
        ("ឆ្មាដេកក្នុងសួន", "char"),
        ("The sign by the old gate says 北京.", "13a"),
        ("बिल्ली बगीचे में सोती है।", "13a"),
    ],
)
def test_the_references_script_chooses_the_tokeniser(reference, tokeniser):
    found = scoring.scores([reference], [reference])
    assert f"tok:{tokeniser}|" in found["bleu_signature"] and found["bleu"] == pytest.approx(100)
