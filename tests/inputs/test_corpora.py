import unicodedata
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import LayerscopeError
from core.inputs.catalogue.corpus_rules import RULES
from core.inputs.corpora import building
from core.inputs.corpora.corpus import Corpus
from core.inputs.loading import load_corpus
from core.inputs.reading.uploads import keep_upload
from core.inputs.reading.web_pages import page_text
from core.inputs.text.documents import Document
from core.inputs.text.tokens import normalise, spaced, tokenise
from core.store.results import scan
from core.studies.attention.result import AttentionResult
from tests.support.inputs import texts_of, write, zipped

TEXTS = {"a.txt": "L'été arrive, n'est-ce pas ?\nOui.", "b.txt": "The king's men don't sleep."}


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("L’homme qu'il voit aujourd'hui", "L' homme qu' il voit aujourd'hui"),
        ("jusqu'à peut-être", "jusqu' à peut-être"),
        ("I don't, it's the king's", "I do n't , it 's the king 's"),
        ("'Tis o'er--'so'...", "'Tis o'er -- ' so ' ..."),
        ("It cost 1,000.50 (net).", "It cost 1,000.50 ( net ) ."),
        (unicodedata.normalize("NFD", "été\u00a0null"), "été null"),
        ("हिन्दी 東京\ufeff", "हिन्दी 東 京"),
        ("او به خانه\u200cها می\u200cرود.", "او به خانه\u200cها می\u200cرود ."),
        ("क्\u200dष col·lecció \ufb01ne", "क्\u200dष col·lecció fine"),
        ("quest'anno, tutt'altro, dov'è", "quest' anno , tutt' altro , dov' è"),
        (
            "Out o' the way, i’ faith! The letter 'o' it is",
            "Out o' the way , i' faith ! The letter ' o ' it is",
        ),
    ],
)
def test_tokens(text, tokens):
    assert tokenise(text) == tokens.split()


@given(st.text("ab l'n't-.,1é \n東"))
def test_tokenising_loses_nothing_but_spaces(text):
    assert "".join(tokenise(text)) == "".join(text.split())


def test_tokens_join_back_for_display():
    text = "L'homme (seul) don't, he's here."
    assert "".join(spaced(tokenise(text))) == text


def test_a_folder_a_zip_and_renamed_files_are_one_corpus(tmp_path):
    folder = write(tmp_path / "texts", TEXTS | {".DS_Store": b"\x00\x01"})
    with zipfile.ZipFile(tmp_path / "texts.zip", "w") as archive:
        archive.writestr("z/1.txt", TEXTS["b.txt"].encode("utf-16"))
        archive.writestr("z/2.txt", TEXTS["a.txt"].replace("\n", "\r\n").encode("cp1252"))
        archive.writestr("__MACOSX/._1.txt", b"\x00")
    ways = ([folder], [tmp_path / "texts.zip"], [folder / "b.txt", folder / "a.txt"])
    read = [load_corpus(paths) for paths in ways]
    assert len({corpus.fingerprint for corpus in read}) == 1
    assert texts_of(read[0])["a.txt"] == "L' été arrive , n' est-ce pas ? Oui ."
    assert read[0].types[0] == "." and not read[0].notes


def test_html_gives_its_running_text_in_its_declared_encoding(tmp_path):
    page = (
        "<html><head><meta charset=koi8-r><title>No</title><style>p{}</style></head><nav>No</nav>"
        "<p>Да&nbsp;<b>w</b>ord &amp; one<br>two<script>no()</script><footer>No</footer>"
    )
    corpus = load_corpus([write(tmp_path / "site", {"p.html": page.encode("koi8-r")})])
    assert texts_of(corpus) == {"p.html": "Да word & one two"}


def test_iramuteq_headers_divide_documents_and_are_not_words(tmp_path):
    text = "**** *year_1 *sex_f\nOne text.\n-*theme_a\nMore.\n\n**** *year_2\nAnother."
    corpus = load_corpus([write(tmp_path / "c", {"c.txt": text})])
    assert sorted(texts_of(corpus).values()) == ["Another .", "One text . More ."]


def test_an_unreadable_file_is_named_and_the_rest_are_read(tmp_path):
    bad = {"c.bin": bytes(range(256)), "d.pdf": "%PDF", "e.txt": " "}
    corpus = load_corpus([write(tmp_path / "texts", TEXTS | bad)])
    assert sorted(corpus.documents) == list(TEXTS)
    assert [note.split()[2] for note in corpus.notes] == list(bad)


@pytest.mark.parametrize(
    ("name", "content", "phrase"),
    [
        ("a.txt", b"", "a.txt is empty. Give a file"),
        ("a.txt", bytes(range(256)), "a.txt is not a text file. Save it as"),
        ("a.zip", b"PK\x03\x04cut", "not a whole zip"),
    ],
)
def test_an_unusable_corpus_says_what_is_needed(tmp_path, name, content, phrase):
    with pytest.raises(LayerscopeError, match=phrase):
        load_corpus([write(tmp_path, {name: content}) / name])


def test_a_zip_past_the_limit_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", "a " * 2**20)
    monkeypatch.setattr(building, "MAX_BYTES", 2**20)
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: pytest.fail("It was unpacked."))
    with pytest.raises(LayerscopeError, match="limit of 1 MB"):
        load_corpus([tmp_path / "big.zip"])


@pytest.mark.parametrize(
    ("name", "boilerplate"),
    [
        ("shakespeare", {"homepage", "|", "Entire"}),
        ("cicero", {"Library", "Classics", "12", "CICERONIS", "["}),
        ("macron", {"homepage", "Télécharger", "PDF", "Applaudissements", "LinkedIn", "AFP"}),
    ],
)
def test_a_catalogue_corpus_is_clean_and_matches_the_gallery(public_data, name, boilerplate):
    corpus = load_corpus([name])
    assert not boilerplate & set(corpus.types)
    on_it = [r for r in scan()[0] if r.study == "attention" and r.manifest["input"]["name"] == name]
    assert on_it
    for shipped in map(AttentionResult, on_it):
        load_corpus([name], spoken_only=shipped.settings.spoken_only)
        assert shipped.corpus().fingerprint == shipped.manifest["input"]["hash"]


def test_semcor_keeps_its_own_tokens_and_merges_their_tags_into_word_classes(tmp_path):
    def text(tokens):
        return f"<contextfile><context><p><s>{tokens}</s></p></context></contextfile>"

    first = '<wf pos="NNS">Cats</wf><wf pos="VBD">took_off</wf><punc>.</punc>'
    files = {"a/2.xml": text('<wf pos="FW">voilà</wf><wf/>'), "b/1.xml": text(first), "README": ""}
    write(tmp_path, {"semcor.zip": zipped(files)})
    read = RULES["semcor"]([tmp_path / "semcor.zip"])
    found = [(document.name, document.tokens, set(document.tags)) for document in read]
    assert found == [
        ("1", ["Cats", "took_off", "."], {("Cats", "NOUN"), ("took_off", "VERB"), (".", "PUNCT")}),
        ("2", ["voilà"], set()),
    ]


def test_documents_keep_their_order_and_the_hash_does_not_depend_on_it(tmp_path):
    texts = [f"Chapter {'very ' * n}long." for n in range(12)]
    forward = load_corpus([write(tmp_path / "a", {f"{n}.txt": t for n, t in enumerate(texts)})])
    backward = load_corpus([tmp_path / "a" / f"{n}.txt" for n in reversed(range(12))])
    assert forward.documents == backward.documents[::-1] == [f"{n}.txt" for n in range(12)]
    assert np.diff(forward.bounds).tolist() == list(range(3, 15))
    assert forward.fingerprint == backward.fingerprint
    for one, other in zip(forward.in_content_order(), backward.in_content_order(), strict=True):
        assert one.tolist() == other.tolist()


def test_folder_names_are_metadata_however_the_files_are_given(tmp_path):
    files = {"left/1990/a.txt": "One text.", "left/b.txt": "Two.", "right/c.txt": "Three."}
    root = write(tmp_path / "papers", files)
    write(tmp_path, {"p.zip": zipped({f"papers/{name}": text for name, text in files.items()})})
    ways = (
        [root],
        [tmp_path / "p.zip"],
        [root / "left", root / "right"],
        [root / n for n in files],
    )
    for paths in ways:
        assert load_corpus(paths).metadata == {
            "folder": ["left", "left", "right"],
            "subfolder": ["1990", "", ""],
            "file": ["a.txt", "b.txt", "c.txt"],
        }
    uploaded = [keep_upload(name, name.encode()) for name in ("a.txt", "b.txt")]
    assert load_corpus(uploaded).metadata == {"file": ["a.txt", "b.txt"]}


def test_a_stored_corpus_keeps_its_order_and_metadata(tmp_path):
    corpus = load_corpus([write(tmp_path / "a", {f"{n}/t.txt": f"Text {n}." for n in range(5)})])
    stored = Corpus.from_arrays(corpus.to_arrays())
    assert (texts_of(stored), stored.metadata) == (texts_of(corpus), corpus.metadata)
    assert (stored.text, stored.whole_fingerprint) == (corpus.text, corpus.whole_fingerprint)
    assert [stored.document_text(n) for n in range(5)] == [f"Text {n}." for n in range(5)]


@given(st.text(alphabet="ab’'é\u0301ﬁ\u00ad水😀 .\n\r\t-"))
def test_each_tokens_offsets_point_at_it_in_the_text_as_written(text):
    corpus = building.from_documents("a", [Document.of("a", "first"), Document.of("b", text)])
    written = [corpus.written(at, at) for at in range(len(corpus.tokens))]
    assert list(map(normalise, written)) == [corpus.types[token] for token in corpus.tokens]
    saved = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
    assert len(corpus.documents) == 1 or corpus.document_text(1) in saved


def test_line_ends_and_accents_change_no_hash_but_spacing_does():
    def hashes(text):
        corpus = building.from_documents("a", [Document.of("a", text)])
        return corpus.fingerprint, corpus.text_fingerprint

    first = hashes("café (noir)\n  encore")
    assert hashes("\ncafe\u0301 (noir)\r\n  encore\r\n") == first
    assert hashes("café ( noir ) encore")[0] == first[0]
    assert hashes("café ( noir ) encore")[1] != first[1]


def test_a_page_is_spaced_as_a_browser_shows_it():
    html = "<h1>Tea</h1><p>One\n  <b>two</b>, <i>th</i>ree<br>\nfour</p><pre>a\n  b</pre>"
    assert page_text(html).strip() == "Tea\n\nOne two, three\nfour\n\na\n  b"
