import json

from core.store import results
from core.studies.layers.result import LayersResult
from tests.support.commands import run_command


def test_a_gallery_of_ones_own_has_no_paths_and_text_only_on_request(sample, tmp_path):
    assert "no result of your own" in run_command("gallery", "--to", tmp_path / "mine").stderr
    own = sample("layers")
    for flags in ([], ["--with-text"]):
        done = run_command("gallery", "--to", tmp_path / "mine", *flags, "--json")
        assert json.loads(done.stdout) == {"ids": [own.id]}
        copy = LayersResult(results.read_folder(tmp_path / "mine" / own.id))
        assert copy.to_json() == own.to_json() and ("context" in copy.words) == bool(flags)
    assert copy.manifest["command"] == "layerscope layers words.csv --model tiny-bert"
    assert tmp_path.parent.name not in json.dumps(copy.manifest)
