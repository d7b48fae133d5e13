from collections import Counter

from core.inputs.corpora.building import read_corpus
from core.inputs.items.token_samples import sample_tokens
from tests.support.tagged import tagged_corpus


def corpus_of(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / f"{name}.txt").write_text(text, "utf-8")
    return read_corpus([folder])


def test_each_token_is_found_in_its_own_sentence_and_document(tmp_path):
    corpus = corpus_of(
        tmp_path, b="The cat's asleep, the dog isn't! It (really) rains.", a="我们走。好"
    )
    found = sample_tokens(corpus, 100, 0)
    assert all(item.context[item.start : item.end] == item.word for item in found.items)
    assert Counter((item.source, item.context) for item in found.items) == {
        ("a.txt", "我们走。"): 3,
        ("a.txt", "好"): 1,
        ("b.txt", "The cat's asleep, the dog isn't!"): 8,
        ("b.txt", "It (really) rains."): 3,
    }
    assert "only 15 words" in found.notes[-1] and found.unit == "token"


def test_every_word_is_as_likely_as_any_other_and_sentences_are_bounded(tmp_path):
    corpus = corpus_of(tmp_path, a="short one. " * 500 + "long " * 1000)
    samples = [sample_tokens(corpus, 100, seed).items for seed in range(30)]
    assert {len(items) for items in samples} == {100}
    drawn = [item for items in samples for item in items]
    assert 0.42 < sum(item.word == "long" for item in drawn) / len(drawn) < 0.58
    assert max(len(item.context.split()) for item in drawn) <= 201


def test_the_sample_does_not_depend_on_the_files_names(tmp_path):
    texts = ["one two three. " * 9, "four five six. " * 9]
    samples = [
        sample_tokens(corpus_of(tmp_path / names, **dict(zip(names, texts, strict=True))), 10, 0)
        for names in ("ab", "ba")
    ]
    assert [item.word for item in samples[0].items] == [item.word for item in samples[1].items]


def test_a_tagged_corpus_labels_its_tokens(tmp_path):
    (path := tmp_path / "a.conllu").write_text(tagged_corpus(), "utf-8")
    found = sample_tokens(read_corpus([path]), 50, 0)
    assert {item.label for item in found.items} == {"NOUN", "VERB", "DET"}
