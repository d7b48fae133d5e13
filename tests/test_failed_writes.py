"""A failed write names its real cause, and leaves nothing behind."""

import errno
import os
from contextlib import contextmanager

import pytest

from core import LayerscopeError, environment, rank_embeddings, save_model
from core.errors import describe_os_error
from core.models.editing import cutting
from core.models.loading import checkpoints, networks
from core.store import atomic
from tests.support.commands import run_command

resource = pytest.importorskip("resource")


@pytest.fixture
def ranking(tiny, text_table):
    return rank_embeddings(text_table, tiny("bert"), unit="text")


@contextmanager
def files_of_at_most(size):
    """The system then fails a write in any library, as it would on a full disk."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("command", ["save-model", "embed", "gallery"])
def test_a_command_names_the_cause_and_leaves_no_folder(
    command, ranking, text_table, tmp_path, monkeypatch
):
    arguments = [ranking.id, *([text_table] if command == "embed" else [])]
    to = tmp_path / "new" / "deeper" / "v.npy"
    # The home folder stands for another disk, which has room.
    monkeypatch.setattr(environment, "require_room", lambda *_: None)
    with files_of_at_most(2000):
        done = run_command(command, *arguments, "--to", to)
    assert done.returncode == 2 and f"{os.strerror(errno.EFBIG)}. Use a disk" in done.stderr
    assert str(to) in done.stderr and "draft" not in done.stderr
    assert not (tmp_path / "new").exists()


def test_a_tokenizer_that_cannot_be_written_gives_the_systems_error(tiny, tmp_path):
    checkpoint, to = checkpoints.resolve(tiny("bert")), tmp_path / "saved"
    with (
        pytest.raises(OSError) as failed,
        files_of_at_most(2000),
        atomic.new_folder(to) as draft,
        cutting.saving(checkpoint),
    ):
        networks.load_tokenizer(checkpoint).save_pretrained(draft)
    assert (failed.value.errno, failed.value.filename) == (errno.EFBIG, str(to))


def test_a_download_to_a_full_disk_does_not_blame_the_model(tiny):
    loading_it = networks.explaining_failure(checkpoints.resolve(tiny("bert")))
    with pytest.raises(LayerscopeError, match="Make room on that disk"), loading_it:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_of_two_saves_at_once_the_first_stays_and_the_second_says_why(ranking, tmp_path):
    to = tmp_path / "out" / "saved"

    def save_meanwhile(stage, done, total):
        if not to.exists():
            save_model(ranking, to, 2)

    with pytest.raises(LayerscopeError, match="another save, wrote there first"):
        save_model(ranking, to, progress=save_meanwhile)
    assert list(to.parent.iterdir()) == [to] and (to / "model.safetensors").exists()


def test_a_destination_that_cannot_be_written_is_named_before_any_work(ranking, text_table):
    done = run_command("embed", ranking.id, "absent.csv", "--to", text_table / "v.npy")
    assert done.returncode == 2 and f"{text_table}: " in done.stderr


@pytest.mark.parametrize(
    ("code", "advice"), [(errno.ENOSPC, "room"), (errno.EACCES, "permissions"), (errno.EXDEV, "")]
)
def test_the_advice_fits_the_cause(code, advice):
    message = describe_os_error(OSError(code, os.strerror(code), "a.npy"))
    assert message.startswith(f"a.npy: {os.strerror(code)}. ")
    assert "".join(word for word in ("room", "permissions") if word in message) == advice
