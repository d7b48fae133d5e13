"""Errors that the user can put right. Each has a message that is shown as it is."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager

_ADVICE = {
    errno.ENOSPC: "Make room on that disk",
    errno.EDQUOT: "Make room within your quota",
    errno.EFBIG: "Use a disk that takes larger files, or raise your limit on their size",
    errno.EACCES: "Check the permissions, and that no other program has it open",
    errno.EPERM: "Check the permissions",
    errno.EROFS: "Use a disk that can be written to",
    errno.ENOENT: "Check the path",
    errno.ENOTDIR: "Check that each part of the path is a folder",
    errno.EISDIR: "Give the name of a file",
    errno.EEXIST: "Move what is in the way",
    errno.ENOTEMPTY: "Move what is in the way",
    errno.ENAMETOOLONG: "Give a shorter name",
    errno.ELOOP: "Check the path's symbolic links",
    errno.EBUSY: "Close what is using it or, if it is a whole disk, name a folder on it",
    errno.EMFILE: "Raise your limit on open files",
    errno.ENOMEM: "Free some memory",
    errno.EIO: "Check the disk and its connection",
}
_RUST_OS_ERROR = re.compile(r"([^:]+) \(os error (\d+)\)")


class LayerscopeError(Exception):
    """Says what is wrong, where, and what to do, in words that suit a form and a command alike.

    `remedy` gives settings that would put it right, each with an example of a value, or with None
    to leave it out. A command shows them as flags, and a form puts the message beside the first.
    """

    def __init__(self, message: str = "", /, **remedy: object) -> None:
        super().__init__(message)
        self.remedy = remedy
        if remedy:
            self.add_note(f"Try: {', '.join(f'{name}={own!r}' for name, own in remedy.items())}")


class LimitError(LayerscopeError):
    """An input exceeds a size limit. Reading stops, where another fault may only be noted."""


def advice_on(error: OSError) -> str:
    """What to do about a failed read or write, as the start of a sentence."""
    return _ADVICE.get(error.errno or 0, "Put that right")


def describe_os_error(error: OSError) -> str:
    """Say where a read or write failed, why, and what to do."""
    place = f"{error.filename}: " if error.filename else ""
    cause = error.strerror or str(error).rstrip(".")
    return f"{place}{cause}. {advice_on(error)}, then run it again."


@contextmanager
def as_os_errors() -> Iterator[None]:
    """Raise OSError where safetensors or tokenizers give a failed write a type of their own."""
    try:
        yield
    except Exception as error:
        if isinstance(error, LayerscopeError) or not (found := _RUST_OS_ERROR.search(str(error))):
            raise
        code = int(found[2])  # On Windows it is a winerror, which is the fourth argument.
        raise OSError(code, found[1].strip(), None, code) from error
