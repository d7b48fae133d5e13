import gzip

import pytest

from core.inputs.parallel.named_languages import named_languages
from tests.support.inputs import write

TMX = """<tmx><body><tu><tuv xml:lang="FR-ca"/><tuv xml:lang="de"/></tu></body></tmx>"""


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"news.en": "a", "news.fr": "b", "README.md": "c"}, ["fr", "en"]),
        ({"train.en-fr.en": "a", "train.en-fr.fr": "b"}, ["en", "fr"]),
        ({"english.txt": "a", "german.txt": "b"}, ["de", "en"]),
        ({"news.eu": "a", "news.da": "b"}, ["da", "eu"]),
        ({"a.csv": "id,English,French\n1,a,b\n"}, ["en", "fr"]),
        ({"a.tmx": TMX}, ["fr", "de"]),
        ({"mine.txt": "a", "yours.txt": "b"}, []),
    ],
)
def test_languages_come_from_names_and_headings(tmp_path, files, expected):
    assert named_languages(write(tmp_path, files)) == expected


def test_one_file_is_paired_with_the_one_beside_it(tmp_path):
    write(tmp_path, dict.fromkeys(["news.en.gz", "news.de.gz", "other.fr.gz"], gzip.compress(b"a")))
    assert named_languages(tmp_path / "news.en.gz") == ["de", "en"]
