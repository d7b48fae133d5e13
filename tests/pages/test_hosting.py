"""The hosted copy's server. Visitors speak Streamlit's protocol, which needs no browser."""

import re
import subprocess
from contextlib import ExitStack
from urllib.parse import parse_qsl

import pytest

from core import analyse_layers, make_gallery
from core.environment import ROOT
from tests.support.helpers import result_id
from tests.support.servers import CLOUD_PYTHON, connection, hosted_copy


def test_the_hosted_requirements_are_the_tested_versions_without_a_model_library():
    hosted, full = (
        set((folder / "requirements.txt").read_text().splitlines()[1:])
        for folder in (ROOT / "cloud", ROOT)
    )
    assert hosted < full
    if not CLOUD_PYTHON.exists():
        pytest.skip("needs the hosted copy's environment: run ./run.sh test")
    listed = subprocess.check_output([CLOUD_PYTHON, "-m", "pip", "freeze"], text=True).split()
    assert not {"torch", "transformers"} & {line.partition("==")[0] for line in listed}


def test_ten_simultaneous_first_visitors_each_keep_their_own_view(tmp_path):
    large = result_id("roberta-large on wordnet4")
    with hosted_copy(tmp_path) as server, ExitStack() as stack:
        room = {groups: stack.enter_context(connection(server)) for groups in range(3, 13)}
        for groups, visitor in room.items():
            visitor.request("layers-dendrogram", f"result={large}&groups={groups}")
        for groups, visitor in room.items():
            assert f"fall into {groups} groups" in visitor.receive()
        for groups, visitor in room.items():
            visitor.slide("groups", groups + 1)
        for groups, visitor in room.items():
            assert f"fall into {groups + 1} groups" in visitor.receive()
            assert dict(parse_qsl(visitor.query)) == {"result": large, "groups": str(groups + 1)}


def test_a_gallery_of_ones_own_is_served_without_its_text(tiny, table, tmp_path, quick_kmeans):
    analyse_layers(table, tiny("bert"))
    make_gallery(tmp_path / "mine")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    with (
        hosted_copy(elsewhere, LAYERSCOPE_GALLERY=str(tmp_path / "mine")) as server,
        connection(server) as visitor,
    ):
        visitor.request("")
        assert "tiny-bert on words.csv" in visitor.receive()
        assert sum(element.HasField("vega_lite_chart") for element in visitor.elements) == 1
        visitor.request("findings")
        assert set(re.findall(r"ls-verdict ls-([\w-]+)", visitor.receive())) == {"not-tested"}
        visitor.request("layers-ranks")
        assert "without its sentences" in visitor.receive()
