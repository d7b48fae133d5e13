import pytest

from core.inputs.parallel.splits import read_parallel
from core.inputs.text.restoring import restore
from tests.support.inputs import write


@pytest.mark.parametrize(
    ("line", "plain", "phrase"),
    [
        ("The light@@ house ke@@ ep@@ er", "The lighthouse keeper", "subwords (@@)"),
        ("▁The ▁light house ▁shines .", "The lighthouse shines.", "subwords (▁)"),
        ("a well ##AT##-##AT## known garden", "a well-known garden", "hyphens written as"),
        ("the light ##house ke ##eper", "the lighthouse keeper", "subwords (##)"),
        ("The light￭ house shines ￭.", "The lighthouse shines.", "subwords (￭)"),
        ("she doesn &apos;t know Tom &apos;s son .", "she doesn't know Tom's son.", "tokenised"),
        ("a &quot; well @-@ known &quot; name , yes .", 'a "well-known" name, yes.', "escapes"),
        ("It&#39;s salt &amp; pepper.", "It's salt & pepper.", "escapes"),
        ("I do n't -LRB- yet -RRB- pay $ 5 .", "I don't (yet) pay $5.", "tokenised"),
        ("l&apos; eau qu&apos; il boit .", "l'eau qu'il boit.", "tokenised"),
        ("Er sagt „ ja “ , oder ? Gut .", "Er sagt „ja“, oder? Gut.", "tokenised"),
        ("猫 在 花园 里 睡觉 。", "猫在花园里睡觉。", "tokenised"),
    ],
)
def test_preprocessed_text_is_restored_with_a_note(line, plain, phrase):
    splits, notes = restore({"train": [("Ein Satz.", line)] * 3}, "de", "xx")
    assert splits["train"] == [("Ein Satz.", plain)] * 3
    assert any(note.startswith("The xx text") and phrase in note for note in notes)


@pytest.mark.parametrize(
    "lines",
    [
        ["Tu viens ? Oui : demain !", "Bien sûr ; j'arrive."],
        ["Well . . . perhaps, yes.", "No, it is not.", "It is, really."],
        ["A plain line."] * 99 + ["Salt &amp; pepper, @@ me ##now"],
        ["猫在花园里睡觉。 狗在河边唱歌。", "他说 OK 了。"],
        ["eins zwei", "drei vier"],
    ],
)
def test_plain_text_is_left_as_it_is(lines):
    splits = {"train": [(line, line) for line in lines]}
    assert restore(splits, "a", "b") == (splits, [])


def test_each_split_is_restored_as_far_as_it_needs(tmp_path):
    lines = {
        "train": "A li@@ ght , yes .",
        "dev": "A light , yes .",
        "test": "Wait ! A light, yes.",
    }
    files = {f"{split}.{code}": line for split, line in lines.items() for code in ("de", "en")}
    text = read_parallel(write(tmp_path, files), "de", "en")
    found = [pairs[0][1] for pairs in text.splits.values()]
    assert found == ["A light, yes.", "A light, yes.", "Wait ! A light, yes."]
    assert text.notes[0] == "The de and en text was split into subwords (@@), which are joined."
