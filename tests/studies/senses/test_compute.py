import numpy as np
import pytest
import torch
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize
from transformers import AutoModel, AutoTokenizer

import core
from core import LayerscopeError, cluster_uses
from core.store import results
from core.studies.senses import sentences
from core.studies.senses.spread import spread
from tests.support.inputs import write
from tests.support.subcorpora import NEIGHBOURS, write_kinds


@pytest.fixture
def kinds(tmp_path):
    return write_kinds(tmp_path / "kinds")


def test_the_clusters_are_wards_of_the_librarys_own_vectors(kinds, tiny):
    (word,) = cluster_uses(kinds, "Bank", tiny("bert"), uses=30, layer=2).to_json()["words"]
    assert (word["word"], word["layer"], word["frequency"]) == ("bank", 2, 300)
    tokenizer, model = (
        AutoTokenizer.from_pretrained(tiny("bert")),
        AutoModel.from_pretrained(tiny("bert")),
    )
    vectors = []
    for use in word["uses"]:
        assert use["context"][use["start"] : use["end"]] == "bank"
        assert use["context"] in (kinds / use["document"]).read_text()
        tokens = tokenizer(use["context"], return_tensors="pt")
        own = sorted({tokens.char_to_token(at) for at in range(use["start"], use["end"])})
        with torch.no_grad():
            vectors.append(
                model(**tokens, output_hidden_states=True).hidden_states[2][0, own].mean(0).numpy()
            )
    expected = AgglomerativeClustering(word["clusters"]).fit_predict(
        normalize(vectors - np.mean(vectors, axis=0))
    )
    assert adjusted_rand_score(expected, [use["cluster"] for use in word["uses"]]) == 1
    documents = [use["document"] for use in word["uses"]]
    assert documents == sorted(documents) and {documents.count(one) for one in documents} == {3}


@pytest.mark.real
def test_a_real_model_tells_the_two_banks_apart(kinds):
    result = cluster_uses(kinds, "bank", "google-bert/bert-base-cased", uses=60)
    found, uses = result.clustering("bank", count=2), result.uses(clusters=2)
    assert found.is_clear and adjusted_rand_score(uses["cluster"], uses["folder"]) > 0.4
    assert set(result.neighbours(found)["neighbour"]) & set(NEIGHBOURS["rivers"])
    assert spread(result, found, "folder").difference.p < 0.05


def test_the_sample_does_not_depend_on_the_files_names(kinds, tiny):
    before = cluster_uses(kinds, "bank", tiny("bert"), uses=23).uses()
    (kinds / "money").rename(kinds / "z")
    after = cluster_uses(kinds, "bank", tiny("bert"), uses=23).uses()
    assert set(after["folder"]) == {"z", "rivers"}
    one, other = (dict(zip(own["context"], own["cluster"], strict=True)) for own in (before, after))
    assert one == other


def test_rare_absent_and_repeated_uses_are_left_out_by_name(kinds, tiny):
    write(kinds, {"more.txt": "A heron flew. " * 40})
    result = cluster_uses(kinds, "bank,heron,rivr", tiny("bert"), uses=12)
    notes = " ".join(result.manifest["notes"])
    assert result.words == ["bank"]
    assert (
        '"heron" has too few different uses to cluster: 1' in notes
        and "Similar spellings: river" in notes
    )
    with pytest.raises(LayerscopeError, match="not in the corpus"):
        cluster_uses(kinds, "zebra", tiny("bert"))
    with pytest.raises(LayerscopeError, match="The model has 3 layers"):
        cluster_uses(kinds, "bank", tiny("bert"), uses=12, layer=5)


def test_a_decoder_that_sees_only_the_word_finds_no_clusters(kinds, tiny):
    result = cluster_uses(kinds, "the", tiny("gpt2"), uses=12)
    assert not result.clustering("the").is_clear and "do not fall" in sentences.summary(result)[0]
    assert len(core.tables(result)["uses"]) == 12


def test_a_name_stays_with_its_uses_and_is_exported(kinds, tiny):
    result = cluster_uses(kinds, "bank", tiny("bert"), uses=30)
    five, six = (result.clustering("bank", count=count) for count in (5, 6))
    for number in five.numbers:
        results.label(result.stored, five.key(number), f" sort  {number}")
    again = cluster_uses(kinds, "bank", tiny("bert"), uses=30, recompute=True)
    uses = again.uses(clusters=5)
    assert (uses["name"] == "sort " + uses["cluster"].astype(str)).all()
    assert list(six.names(again.names).values()).count("") == 2


def test_a_gallery_copy_holds_no_sentence(kinds, tiny, tmp_path):
    result = cluster_uses(kinds, "bank", tiny("bert"), uses=12)
    core.make_gallery(tmp_path / "gallery", [result.id])
    copy = type(result)(results.read_folder(tmp_path / "gallery" / result.id))
    assert "context" not in copy.uses() and copy.uses()["cluster"].equals(result.uses()["cluster"])
    assert copy.to_json()["words"][0]["uses"][0]["context"] is None


def test_a_use_in_near_copies_of_a_document_or_a_sentence_is_taken_once(tmp_path, tiny):
    def letter(n):
        return f"On day {n} we sat by the bank and watched boat {n} go past the old mill."

    endings = list(enumerate(["", "", " Bye"]))
    files = {f"{n}-{at}.txt": letter(n) + end for n in range(12) for at, end in endings}
    files["digest.txt"] = " ".join(f"So {letter(n)}" for n in range(12))
    folder = write(tmp_path / "letters", files)
    result = cluster_uses(folder, "boat", tiny("bert"), uses=24)
    assert sorted(int(use.split()[-6]) for use in result.uses()["context"]) == list(range(12))
    assert "36 of the 37 documents form 12 groups" in result.manifest["notes"][0]
    assert "or nearly: 12." in result.manifest["notes"][1], "copied documents are never sampled"
