"""Downloading a model's files. Only the hub's own 404 means that there is no such file."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ... import environment
from ...errors import LayerscopeError
from ...hashing import digest

_ABSENT = "absent-model-files"


class ModelNotFoundError(LayerscopeError):
    def __init__(self, model: str, cause: str) -> None:
        super().__init__(
            f'The model "{model}" was not found: there is no such folder or downloaded copy, and '
            f"{cause}. Check the spelling and the connection; for a private model, set HF_TOKEN."
        )
        self.model = model


class NetworkError(LayerscopeError):
    """The hub gave no answer, or an HTTP `status` that says nothing of the file."""

    def __init__(self, source: str, name: str, status: int | None) -> None:
        cause = f"is busy or down (status {status})" if status else "cannot be reached"
        super().__init__(
            f'{name} of the model "{source}" could not be downloaded: the Hugging Face hub '
            f"{cause}. Check the network, or try again later. If a download was cut off, run it "
            "again."
        )
        self.status = status


class NoSuchFileError(Exception):
    """`is_certain` if the hub said that the model itself is there. A mirror may not say."""

    def __init__(self, is_certain: bool) -> None:
        self.is_certain = is_certain


@contextmanager
def _asking(source: str, name: str, revision: str) -> Iterator[None]:
    """Within this context, every failure of the hub's client is told apart by its cause."""
    from huggingface_hub import errors

    try:
        yield
    except errors.RevisionNotFoundError:
        raise LayerscopeError(
            f'The model "{source}" has no revision "{revision}". After the @, give a branch, a '
            "tag or a commit."
        ) from None
    except errors.GatedRepoError:
        raise LayerscopeError(
            f'The model "{source}" is gated. Accept its terms on the Hugging Face hub, then sign '
            "in with: hf auth login"
        ) from None
    except Exception as error:  # The client passes on those of its network library.
        if isinstance(error, OSError) and error.errno:
            raise
        answers = (getattr(one, "response", None) for one in (error, error.__cause__))
        status = next((answer.status_code for answer in answers if answer is not None), None)
        refusals = (errors.RepositoryNotFoundError, errors.HFValidationError)
        if status in (401, 403) or isinstance(error, refusals):
            raise ModelNotFoundError(source, "the Hugging Face hub does not serve it") from None
        if status == 404:
            raise NoSuchFileError(isinstance(error, errors.RemoteEntryNotFoundError)) from None
        raise NetworkError(source, name, status) from None


def download(source: str, name: str, revision: str) -> Path:
    """Offline, this is the downloaded copy."""
    from huggingface_hub import hf_hub_download

    with _asking(source, name, revision):
        return Path(hf_hub_download(source, name, revision=revision or None))


def size_of(source: str, name: str, commit: str) -> int | None:
    """None if there is no such file. That is remembered, for when there is no network."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    try:
        with _asking(source, name, commit):
            return get_hf_file_metadata(hf_hub_url(source, name, revision=commit)).size or 0
    except NoSuchFileError:
        (environment.writable_folder(_ABSENT) / digest(source, name, commit)).touch()
        return None


def cached(source: str, name: str, commit: str) -> Path | bool:
    """The downloaded copy of a file, or else whether the hub may have one."""
    from huggingface_hub import errors, get_cached_repo_tree, try_to_load_from_cache

    if known := try_to_load_from_cache(source, name, revision=commit):
        return isinstance(known, str) and Path(known)
    with suppress(errors.CachedRepoTreeNotFoundError):  # `hf download` keeps a list of the files.
        if not any(file.path == name for file in get_cached_repo_tree(source, revision=commit)):
            return False
    return not (environment.home() / _ABSENT / digest(source, name, commit)).exists()
