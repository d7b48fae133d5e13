"""Write the small inputs and the tiny random models that the fixtures are computed from."""

import csv
import random

import tokenizers
import torch
import transformers

TOPICS = {
    "animal": ["fox", "owl", "hare", "badger", "otter", "heron", "Robin", "mole"],
    "tool": ["saw", "axe", "rake", "hammer", "chisel", "spade", "Drill", "file"],
    "food": ["pie", "jam", "rice", "butter", "barley", "crêpe", "Plum", "soup"],
}
SENTENCES = ["We saw no {} by the gate.", "{} was the word.", "She drew one {}."]
SUBJECTS = ["red fox", "old king", "tall tree", "owl", "café"]
PREDICATES = ["runs fast", "sleeps well", "falls", "sings", "waits here"]
NUMBERS = {"de": ["eins", "zwei", "drei", "vier"], "en": ["one", "two", "three", "four"]}


def write_inputs(folder):
    folder.mkdir(parents=True)
    _write_words(folder / "words.csv")
    _write_corpora(folder)
    _write_parallel_text(folder / "numbers")
    tokenizer = _tokenizer()
    sizes = {"hidden_size": 12, "num_attention_heads": 2, "max_position_embeddings": 32}
    common = {**sizes, "vocab_size": len(tokenizer), "initializer_range": 0.3, "pad_token_id": 1}
    configs = {
        "bert": transformers.BertConfig(num_hidden_layers=4, intermediate_size=8, **common),
        "gpt2": transformers.GPT2Config(
            num_hidden_layers=2, n_inner=8, bos_token_id=0, eos_token_id=2, **common
        ),
    }
    for name, config in configs.items():
        torch.manual_seed(0)
        transformers.AutoModel.from_config(config).save_pretrained(folder / name)
        tokenizer.save_pretrained(folder / name)


def _write_words(path):
    """The last row's word is not in its sentence, so that row is skipped."""
    rows = [
        (word, SENTENCES[place % 3].format(word), topic, "long" if len(word) > 4 else "short")
        for topic, words in TOPICS.items()
        for place, word in enumerate(words)
    ]
    rows.append(("wren", "She drew one owl.", "animal", "short"))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerows([("word", "context", "label", "size"), *rows])


def _write_corpora(folder):
    draw = random.Random(0)
    sentences = [
        f"the {draw.choice(SUBJECTS)} {draw.choice(PREDICATES)} {draw.choice('..!')}"
        for _ in range(150)
    ]
    (folder / "corpus.txt").write_text("\n".join(sentences) + "\n", "utf-8")
    lines = []
    for sentence in sentences[:30]:
        for number, word in enumerate(sentence.split(), start=1):
            tag = "VERB" if word.endswith("s") else "X"
            lines.append("\t".join([str(number), word, word.removesuffix("s"), tag, *"______"]))
        lines.append("")
    (folder / "corpus.conllu").write_text("\n".join(lines) + "\n", "utf-8")


def _write_parallel_text(folder):
    folder.mkdir()
    draw = random.Random(0)
    for split, count in {"train": 100, "dev": 12, "test": 12}.items():
        rows = [draw.choices(range(4), k=draw.randint(4, 5)) for _ in range(count)]
        for language, words in NUMBERS.items():
            lines = [" ".join(words[number] for number in row) + "\n" for row in rows]
            (folder / f"{split}.{language}").write_text("".join(lines), "utf-8")


def _tokenizer():
    """A WordPiece tokenizer that splits every word of more than four letters in two."""
    topics = [word for words in TOPICS.values() for word in words]
    text = " ".join([*topics, *SENTENCES, *SUBJECTS, *PREDICATES, "!"]).replace(".", " .")
    words = sorted(set(text.split()) - {"{}"})
    tokens = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", *(word[:4] for word in words)]
    tokens += [f"##{word[4:]}" for word in words if word[4:]]
    vocabulary = {token: number for number, token in enumerate(dict.fromkeys(tokens))}
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    special = {f"{name}_token": f"[{name.upper()}]" for name in ("cls", "pad", "sep", "unk")}
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special)
