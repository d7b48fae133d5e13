"""Errors that the user can put right. Each has a message that is shown as it is."""


class LayerscopeError(Exception):
    """Says what is wrong, where, and what to do. The command line prints it and exits with 2."""


class LimitError(LayerscopeError):
    """An input exceeds a size limit. Reading stops, where another fault may only be noted."""


def describe_os_error(error: OSError) -> str:
    """One sentence for a failed read or write, such as a full disk."""
    place = f"{error.filename}: " if error.filename else ""
    cause = error.strerror or str(error)
    return f"{place}{cause}. Check free space and permissions, then run it again."
