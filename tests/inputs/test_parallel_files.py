import json

import pytest

from core.errors import LayerscopeError
from core.inputs.parallel.splits import read_parallel
from core.inputs.tables.columns import UnclearColumnsError
from tests.support.commands import refused_by
from tests.support.inputs import parquet, write, zipped

SPLITS = {
    split: [(f"Satz {split} {n}", f"sentence {split} {n}") for n in range(12)]
    for split in ("train", "dev", "test")
}


def aligned(pattern, split, word=None, codes=("de", "en")):
    sides = zip(*SPLITS[split], strict=True)
    return {
        pattern.format(split=word or split, code=code): "\n".join(side)
        for code, side in zip(codes, sides, strict=True)
    }


@pytest.mark.parametrize(
    ("pattern", "codes"),
    [
        ("{code}-{split}.txt", ("de", "en")),
        ("{code}.{split}", ("de", "en")),
        ("{split}.de-en.{code}", ("de", "en")),
        ("opus.de-en-{split}.{code}", ("de", "en")),
        ("{split}.{code}.clean", ("de", "en")),
        ("{split}.{code}", ("de_DE", "en_XX")),
        ("{code}.{split}", ("deu_Latn", "eng_Latn")),
        ("{split}_{code}.txt", ("German", "English")),
        ("{split}.{code}", ("source", "target")),
        ("{code}-{split}.txt", ("src", "tgt")),
        ("{split}/{code}.txt", ("de", "en")),
        ("{code}/{split}.txt", ("de", "en")),
    ],
)
def test_the_usual_namings_are_understood_in_a_folder_or_a_zip(tmp_path, pattern, codes):
    files = {"README.md": "About these files."}
    for split, word in (("train", "train"), ("dev", "val"), ("test", "test")):
        files |= aligned(pattern, split, word, codes)
    write(tmp_path, {"a.zip": zipped({f"test-data/{name}": text for name, text in files.items()})})
    for path in (write(tmp_path / "text", files), tmp_path / "a.zip"):
        text = read_parallel(path, "de", "en")
        assert text.splits == SPLITS and text.is_directed == (codes[0] in ("source", "src"))


def test_src_and_tgt_may_stand_for_the_languages(tmp_path):
    files = aligned("{code}-train.txt", "train", codes=("src", "tgt"))
    files |= aligned("{code}-val.txt", "dev", codes=("src", "tgt"))
    files["src-test.txt"] = "Ein Satz ohne Übersetzung."
    assert read_parallel(write(tmp_path, files), "src", "tgt").splits["dev"] == SPLITS["dev"]


def test_wmt_test_sets_are_read_from_sgml(tmp_path):
    files = aligned("train.{code}", "train")
    for name, line in (("src.de", "Satz"), ("ref.en", "sentence")):
        files[f"newstest2019-deen-{name}.sgm"] = f'<doc>\n<seg id="1">{line}</seg>\n</doc>'
    text = read_parallel(write(tmp_path, files), "de", "en")
    assert text.splits["test"] == [("Satz", "sentence")]


def test_of_two_test_sets_one_is_taken_and_named(tmp_path):
    files = aligned("train.{code}", "train") | aligned("dev.{code}", "dev")
    files |= aligned("test_a.{code}", "test") | aligned("test_b.{code}", "dev")
    text = read_parallel(write(tmp_path, files), "de", "en")
    assert text.splits == SPLITS
    assert text.notes[0].startswith("The test set is test_a.de and test_a.en. Not used: test_b.de")


def test_a_hub_dataset_is_read_from_json_or_from_parquet_shards(tmp_path):
    as_json, as_parquet = {"dataset_info.json": "{}"}, {"README.md": "About."}
    for split, word in (("train", "train"), ("dev", "validation"), ("test", "test")):
        records = [{"translation": {"de": one, "en": other}} for one, other in SPLITS[split]]
        as_json[f"{word}.json"] = "\n".join(map(json.dumps, records))
        for n, shard in enumerate((records[:5], records[5:])):
            as_parquet[f"de-en/{word}-0000{n}-of-00002.parquet"] = parquet(shard)
        as_parquet[f"de-fr/{word}-00000-of-00001.parquet"] = parquet([{"de": "ja", "fr": "oui"}])
    for name, files in (("json", as_json), ("parquet", as_parquet)):
        text = read_parallel(write(tmp_path / name, files), "de", "en")
        assert (text.splits, text.notes) == (SPLITS, ())


def test_a_zip_of_flash_cards_is_read_from_its_one_table(tmp_path):
    cards = "".join(f"{other}\t{one}\tA credit\n" for one, other in SPLITS["train"])
    path = write(tmp_path, {"a.zip": zipped({"_about.txt": "Cards.", "deu.txt": cards})}) / "a.zip"
    with refused_by("sweep", "--column de=", UnclearColumnsError):
        read_parallel(path, "de", "en")
    text = read_parallel(path, "de", "en", {"en": "1", "de": "2"})
    assert sorted(p for pairs in text.splits.values() for p in pairs) == sorted(SPLITS["train"])


def test_files_that_do_not_name_their_languages_are_asked_about(tmp_path):
    write(tmp_path, aligned("{code}.txt", "train", codes=("mine", "yours")))
    with pytest.raises(UnclearColumnsError, match="which file is which") as asked:
        read_parallel(tmp_path, "de", "en")
    assert asked.value.headings == ["mine.txt", "yours.txt"]
    with refused_by("sweep", "--column en=FILE"):
        read_parallel(tmp_path, "de", "en", {"de": "mine.txt"})
    text = read_parallel(tmp_path, "de", "en", {"de": "mine.txt", "en": "yours.txt"})
    assert set(text.splits["train"]) < set(SPLITS["train"])


def test_files_named_by_language_are_noted_and_can_be_chosen_otherwise(tmp_path):
    write(tmp_path, aligned("{code}.txt", "train", codes=("german", "english")))
    text = read_parallel(tmp_path, "de", "en")
    assert text.notes[0] == "german.txt is read as de, and english.txt as en."
    assert text.headings == ("english.txt", "german.txt")


def test_one_languages_file_is_not_split_at_its_commas(tmp_path):
    with pytest.raises(LayerscopeError, match="no file for en beside it"):
        read_parallel(write(tmp_path, {"a.de": "Ja, gut.\n" * 20}) / "a.de", "de", "en")


def test_sides_of_different_language_pairs_are_never_matched(tmp_path):
    write(tmp_path, aligned("train.tags.de-en.{code}", "train"))
    write(tmp_path, aligned("train.tags.nl-en.{code}", "dev", codes=("nl", "en")))
    with pytest.raises(LayerscopeError, match=r"has no train\.de"):
        read_parallel(tmp_path, "de", "nl")
