"""Read the source of a Jupyter notebook's cells, without their outputs."""

import re
import warnings
from collections.abc import Iterator

from ....errors import LayerscopeError
from ...text.documents import Document

_PASTED_IMAGE = re.compile(r"data:image/[\w.+-]+;base64,[\w+/=]+")


def documents(name: str, content: str) -> Iterator[Document]:
    import nbformat

    try:
        # Unlike nbformat.reads, this does not log a complaint about every harmless stray field.
        with warnings.catch_warnings(action="ignore"):
            cells = nbformat.convert(nbformat.reader.reads(content), 4).cells
        sources = [_PASTED_IMAGE.sub("", cell.source).strip("\r\n") for cell in cells]
    except (
        nbformat.ValidationError,
        ValueError,
        AttributeError,
        TypeError,
        KeyError,
        RecursionError,
    ):
        raise LayerscopeError(
            f"{name} is not a whole Jupyter notebook. Open it in Jupyter, and save it again."
        ) from None
    yield Document.of(name, "\n\n".join(filter(str.strip, sources)))
