import pytest

from tests.support.corpora import patterned_text


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "tales").mkdir()
    for seed in (0, 1):
        (tmp_path / "tales" / f"{seed}.txt").write_text(patterned_text(seed=seed), "utf-8")
    return tmp_path / "tales"
