"""Have a release store a small result of every kind, and record what each answers.

    PYTHONPATH=CHECKOUT python tests/release/make_fixtures.py COMMIT

CHECKOUT holds that commit's source. The fixtures stand for what users already have on disk, so
never make them with newer code. Every path in them is relative to format-1/.

    inputs/                  words, texts, corpora, parallel text and two tiny random models
    COMMIT/results/          stored results, as they lie in a user's home
    COMMIT/uploads/          the text that was uploaded for the sweep
    COMMIT/gallery/          from `layerscope gallery`
    COMMIT/ID.zip            from `layerscope export --zip`
    COMMIT/answers.json.xz   everything that each result answers
"""

import json
import lzma
import os
import shutil
import sys
from pathlib import Path

from observing import FIXTURES, answers

import core
from core.inputs.reading.uploads import keep_together

WORDS, TEXTS, CORPUS = "inputs/words.csv", "inputs/texts.csv", "inputs/corpus.txt"
BERT, GPT2 = "inputs/bert", "inputs/gpt2"
SMALL_GPT = {"width": 8, "window": 4}


def compute():
    upload = keep_together({f.name: f.read_bytes() for f in Path("inputs/numbers").iterdir()})
    sweep = core.run_sweep(upload, "de", "en", cells="1x1,2x2:pre", steps=40)
    found = {
        "words": core.analyse_layers(WORDS, BERT),
        "texts": core.analyse_layers(TEXTS, BERT, unit="text"),
        "tokens": core.analyse_layers("inputs/corpus.conllu", GPT2, unit="token", sample=40),
        "comparison": core.compare_models(WORDS, [BERT, GPT2]),
        "ranked-words": core.rank_embeddings(WORDS, [GPT2]),
        "ranked-texts": core.rank_embeddings(TEXTS, [BERT], unit="text"),
        "pruning": core.prune_model(CORPUS, GPT2, sample=128),
        "senses": core.cluster_uses(TEXTS, "the", BERT, uses=40),
        "attention": core.analyse_attention(CORPUS, **SMALL_GPT, steps=40, top=14),
        "pretrained": core.analyse_attention(CORPUS, model=GPT2, sample=300, window=8, top=12),
        "counts": core.analyse_attention(TEXTS, counts_only=True, by="label", top=12),
        "counted": core.try_counted_attention(CORPUS, **SMALL_GPT, steps=4),
        "depth": sweep,
        "inside": core.look_inside(sweep, "2x2:pre"),
    }
    return {name: result.id for name, result in found.items()}


def main(home):
    home.mkdir()
    os.environ["LAYERSCOPE_HOME"] = str(home)
    os.chdir(FIXTURES)
    ids = compute()
    for path in home.glob("results/*/manifest.json"):
        path.write_text(path.read_text("utf-8").replace(f"{FIXTURES}/", ""), "utf-8")
    recorded = {name: answers(core.open_result(identifier)) for name, identifier in ids.items()}
    (home / "answers.json.xz").write_bytes(lzma.compress(json.dumps(recorded).encode()))
    for name in ("depth", "ranked-texts"):
        core.export_result(ids[name], home, as_zip=True)
    core.make_gallery(home / "gallery", [ids["senses"]])
    for folder in filter(Path.is_dir, list(home.iterdir())):
        if folder.name not in ("results", "uploads", "gallery"):
            shutil.rmtree(folder)
    for lock in home.rglob(".layerscope-lock"):
        lock.unlink()


if __name__ == "__main__":
    main(FIXTURES / sys.argv[1])
