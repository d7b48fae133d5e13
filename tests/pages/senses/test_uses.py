from tests.support.inputs import write
from tests.support.subcorpora import iramuteq


def test_an_upload_leads_to_named_clusters_and_their_export(owner, tiny, tmp_path):
    owner.open_form("senses-new", write(tmp_path, {"a.txt": iramuteq()}) / "a.txt")
    owner.name_model(tiny("bert"))
    owner.set("Uses of each word", 20)
    owner.set("Words to study, with commas between them", "zebra")
    assert "not in the corpus" in owner.texts("error")[0]
    owner.set("Words to study, with commas between them", "bank river")
    assert "bank (20 of 300)" in owner.text
    owner.press("Start")
    owner.finish_job()
    owner.assert_whole_screen(3)
    assert set(owner.marked) == {"bank"} and "kind = rivers" in owner.text

    owner.set("clusters", "3")
    owner.set("Name of cluster 2", "<b>=shore")
    owner.open(f"senses-uses?result={owner.parameters['result']}&clusters=3&variable=year")
    table = owner.table(f"{owner.parameters['result']}-uses")
    assert set(table["name"][table["cluster"] == 2]) == {"<b>=shore"}
    assert set(table["cluster"]) == {1, 2, 3} and set(table["kind"]) == {"money", "rivers"}
    assert table.groupby("cluster")["typicality"].is_monotonic_decreasing.all()
    assert set(owner.table("all-uses")["word"]) == {"bank", "river"}
    owner.set("word", "river")
    assert "clusters" not in owner.parameters and set(owner.marked) == {"river"}
    owner.go_to_tab("senses-check")
    assert "has no tagged senses" in owner.text


def test_a_visitor_can_name_a_gallery_cluster_for_the_visit(visitor):
    visitor.open("senses-uses")
    visitor.assert_whole_screen(3)
    visitor.set("Name of cluster 1", "lamp")
    visitor.go_to_tab("senses-check")
    assert "has no tagged senses, so this is" in visitor.text
    visitor.assert_whole_screen(1)
    visitor.open("senses-uses")
    assert (
        "lamp" in set(visitor.table("all-uses")["name"]) and "To read the passages" in visitor.text
    )
