import gzip
import hashlib
import shutil
import tarfile
from dataclasses import replace

import pytest

from core.errors import LayerscopeError
from core.inputs.catalogue.downloads import SourceFile
from core.inputs.catalogue.entries import entries
from core.inputs.loading import load_parallel
from core.inputs.parallel.splits import read_parallel

PAIRS = [("eins", "one"), ("fünf", "five")]


def write(folder, **changes):
    files = {f"{split}.de": "eins\nfünf\n" for split in ("train", "dev", "test")}
    files |= {f"{split}.en": "one\nfive\n" for split in ("train", "dev", "test")}
    files |= {name.replace("_", "."): content for name, content in changes.items()}
    for name, content in files.items():
        if content is not None:
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.mark.parametrize(
    "changes",
    [
        {"train_de": "eins\r\nfünf".encode("utf-16")},
        {"train_de": "eins\rfünf\r".encode("cp1252")},
        {"train_de": " eins \nfu\u0308nf\n\n\n"},
        {"train_de": None, "train_de_gz": gzip.compress("eins\nfünf\n".encode())},
        {"dev_de": None, "valid_de": "eins\nfünf", "test_en": None, "test2016_en": "one\nfive"},
    ],
)
def test_every_way_of_saving_reads_alike(tmp_path, changes):
    text = read_parallel(write(tmp_path, **changes), "de", "en")
    assert list(text.splits.values()) == [PAIRS] * 3 and text.test_in_training == 2


def test_blank_lines_drop_whole_pairs(tmp_path):
    write(tmp_path, train_de="eins\n\ndrei\n", train_en="one\ntwo\n\n")
    text = read_parallel(tmp_path, "de", "en")
    assert text.splits["train"] == PAIRS[:1]
    assert text.dropped == {"train": 2, "dev": 0, "test": 0} and text.test_in_training == 1


def test_a_stray_line_break_keeps_the_pairs_aligned(tmp_path):
    write(tmp_path, train_de="a\rb\nc\u2028d\x85e\n")
    assert read_parallel(tmp_path, "de", "en").splits["train"] == [
        ("a b", "one"),
        ("c d e", "five"),
    ]


@pytest.mark.parametrize(
    ("changes", "phrase"),
    [
        ({"dev_de": "a\nb\nc\n"}, "dev.de has 3 lines and dev.en has 2"),
        ({"test_en": None}, "has no test.en; it holds dev.de"),
        ({"train_de": "", "train_en": ""}, "hold no pair"),
        ({"train_de": None, "train_de_gz": gzip.compress(b"a\nb")[:-6]}, "not a whole gzip"),
    ],
)
def test_an_unusable_folder_says_why(tmp_path, changes, phrase):
    with pytest.raises(LayerscopeError, match=phrase):
        read_parallel(write(tmp_path, **changes), "de", "en")


def test_an_iwslt_archive_is_downloaded_and_paired_without_its_tags(
    file_server, tmp_path, monkeypatch
):
    files = {
        "train.tags.de-en.de": " <doc docid='1'>\n <url>x</url>\n eins\n <3 fünf\n</doc>\n",
        "train.tags.de-en.en": "<doc>\n<title>T</title>\n<reviewer></reviewer>\none\n<3 five\n",
        "train.tags.de-nl.de": "anderes\n",
    }
    for name in ("dev2010.de-en.de", "dev2010.de-en.en", "tst2010.de-en.de", "tst2010.de-en.en"):
        files[f"IWSLT17.TED.{name}.xml"] = '<doc><title>T</title><seg id="1"> A &amp; B </seg>'
    served, address = file_server
    with tarfile.open(served / "all.tgz", "w:gz") as archive:
        for name, content in files.items():
            (tmp_path / name).write_text(content, "utf-8")
            archive.add(tmp_path / name, f"all/{name}")
    checksum = f"sha256:{hashlib.sha256((served / 'all.tgz').read_bytes()).hexdigest()}"
    source = SourceFile("all.tgz", f"{address}/all.tgz", (checksum,))
    monkeypatch.setitem(entries(), "iwslt2017", replace(entries()["iwslt2017"], sources=(source,)))
    monkeypatch.delenv("LAYERSCOPE_MIRROR")
    text = load_parallel("iwslt2017", "de", "en")
    assert text.splits["train"] == [("eins", "one"), ("<3 fünf", "<3 five")]
    assert text.splits["dev"] == text.splits["test"] == [("A & B", "A & B")]


@pytest.mark.parametrize(
    ("pair", "counts"),
    [
        ("de-en", [888, 1568]),
        ("de-nl", [1001, 1779]),
        ("nl-en", [1003, 1777]),
        ("en-ro", [914, 1678]),
    ],
)
def test_iwslt_gives_the_counts_of_li_and_luo(public_data, tmp_path, pair, counts):
    folder = shutil.copytree(
        public_data / "iwslt2017", tmp_path / "all", copy_function=shutil.copyfile
    )
    folder.chmod(0o755)
    for code in pair.split("-"):  # The public data has no training text for one of the pairs.
        (folder / f"train.tags.{pair}.{code}").write_text("text")
    text = read_parallel(folder, *pair.split("-"))
    assert list(text.counts.values()) == [1, *counts]


def test_multi30k(public_data):
    assert list(load_parallel("multi30k", "en", "fr").counts.values()) == [29_000, 1014, 1000]
    with pytest.raises(LayerscopeError, match="de, en, fr"):
        load_parallel("multi30k", "en", "it")
