import io

import pandas as pd

from core.export.spreadsheet import to_csv
from core.inputs.corpora.search import find
from core.inputs.corpora.sentences import contexts
from tests.support.corpora import corpus_of


def sentences(corpus, word):
    found = contexts(corpus, find(corpus, word))
    assert all(text[start:end].lower() == word for text, start, end in found.to_numpy())
    return found["context"].tolist()


def test_a_sentence_is_whole_and_as_written():
    wanted = [
        "Mr. Ames sent the U.S. office  a “memo” (see https://a.org/memos.html) 😀 today.",
        "Dr. Bell didn't read the\nmemo!",
    ]
    corpus = corpus_of(f"It rained. {wanted[0]} Nobody came. {wanted[1]}\n\nThe end", "A memo")
    assert sentences(corpus, "memo") == [*wanted, "A memo"]


def test_closing_hashtags_belong_to_the_sentence_before_them():
    corpus = corpus_of("It rained. The train is late again! #Delays #sad")
    assert sentences(corpus, "delays") == ["The train is late again! #Delays #sad"]


def test_text_with_no_full_stops_is_read_a_line_at_a_time():
    lines = [f"    total_{n} += rows[{n}]" for n in range(200)]
    assert sentences(corpus_of("\n".join(lines)), "total_99") == [lines[99].strip()]


def test_a_downloads_offsets_point_at_the_word_though_the_line_looks_like_a_formula():
    corpus = corpus_of("- Need help now", "=help me", "No help.")
    saved = pd.read_csv(io.BytesIO(to_csv(contexts(corpus, find(corpus, "help")))))
    assert [text[start:end] for text, start, end in saved.to_numpy()] == ["help"] * 3
    assert saved["context"][1] == "'=help me"
