from tests.support.inputs import write
from tests.support.subcorpora import iramuteq


def count_parts(owner, tmp_path):
    owner.open_form("attention-new", write(tmp_path, {"a.txt": iramuteq()}) / "a.txt")
    owner.set("What to do", "Only count words")
    owner.set("Compare sub-corpora by", "kind")
    owner.set("Ignore upper and lower case", True)
    owner.press("Start")
    owner.finish_job()


def test_an_upload_is_divided_and_each_figure_leads_to_its_lines(owner, tmp_path):
    count_parts(owner, tmp_path)
    owner.assert_whole_screen(3)
    owner.set("part", "rivers")
    over = owner.table("over-used")
    assert set(over["word"][:3]) == {"river", "muddy", "steep"} and over["marked"][:3].all()
    assert set(owner.marked) == {over["word"][0]} and "kind = money" not in owner.text
    owner.go_to_tab("attention-parts-map")
    owner.assert_whole_screen(1)
    owner.go_to_tab("attention-parts-partners")
    owner.set("word", "bank")
    owner.assert_whole_screen(1)
    assert "within 5 tokens in rivers" in owner.text

    owner.open(owner.links("attention-concordance", owner.test.main)[0])
    assert "“bank” and" in owner.lead and "in rivers" in owner.lead
    owner.set("partner", "")
    owner.set("exactly", False)
    owner.set("word", "TH*")
    lines = owner.table("concordance")
    assert (
        len(lines) == 150
        and set(lines["first"]) == {"The"}
        and lines["year"].is_monotonic_increasing
    )
    for path, charts in (("attention-map", 2), ("attention-pairs", 2)):
        owner.go(path)
        owner.assert_whole_screen(charts)
    owner.go("attention-frequency")
    assert "has counts only" in owner.text


def test_a_map_keeps_the_users_words_and_offers_to_add_the_rarer_ones(owner, tmp_path):
    count_parts(owner, tmp_path)
    owner.go("attention-map")
    owner.set("keep", "content")
    assert "Choose the language" in owner.texts("info", owner.test.sidebar)[0]
    owner.set("Language", "en")
    assert "the" not in set(owner.table("cooccurrence-map")["word"])
    owner.go("attention-pairs")
    assert "was" not in set(owner.table("partners-by-count")["partner"])
    owner.set("keep", "list")
    owner.set("list", "bank, River\nloan; heron")
    assert "hold 3 of these, and not heron" in owner.text
    owner.press("Add the rarer ones")
    owner.finish_job()
    assert set(owner.table("specificities-1")["word"]) == {"bank", "river", "loan"}


def test_a_listed_phrase_is_found_and_an_excluded_one_is_counted_out(owner, tmp_path):
    count_parts(owner, tmp_path)
    owner.go("attention-map")
    owner.set("keep", "list")
    owner.set("list", "river bank, loan, old, new")
    assert "and not river bank" in owner.text
    owner.press("Add the rarer ones")
    owner.finish_job()
    table = owner.table("specificities-1").set_index("word")
    assert table["frequency"]["river bank"] == iramuteq().count("river bank")

    owner.set("keep", "content")
    owner.set("Language", "en")
    owner.set("list", "bank")
    owner.set("leave", "loan bank,")
    assert "Not left out" in owner.texts("info", owner.test.sidebar)[0]
    owner.press("Count again without them")
    owner.finish_job()
    table = owner.table("specificities-1").set_index("word")
    assert table["frequency"]["bank"] == 300 - iramuteq().count("loan bank")


def test_the_form_waits_for_the_language_of_content_words(owner, tmp_path):
    owner.open_form("attention-new", write(tmp_path, {"a.txt": iramuteq()}) / "a.txt")
    owner.set("What to do", "Only count words")
    owner.set("keep", "content")
    owner.set("leave", "bank")
    assert "choose the language" in owner.text
    assert next(one for one in owner.test.button if one.label == "Start").disabled
    owner.set("Language", "en")
    owner.press("Start")
    owner.finish_job()
    words = set(owner.table("cooccurrence-map")["word"])
    assert "loan" in words and not {"bank", "was"} & words


def test_marked_only_lists_just_the_marked_words_even_if_there_are_none(owner, tmp_path):
    count_parts(owner, tmp_path)
    owner.set("marked", True)
    assert set(owner.table("over-used")["word"]) == {"loan", "money", "credit"}
    owner.set("keep", "list")
    owner.set("list", "old, new, bank")
    assert owner.table("over-used").empty and "over-uses 0 of" in owner.lead
