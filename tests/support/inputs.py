import io
import zipfile
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
from docx import Document

from core.inputs.corpora.building import read_corpus
from core.inputs.corpora.sentences import contexts


def texts_of(corpus):
    parts = np.split(corpus.tokens, corpus.bounds[1:-1])
    joined = (" ".join(corpus.types[token] for token in part) for part in parts)
    return dict(zip(corpus.documents, joined, strict=True))


def read_one(folder, name, content, **options):
    return read_corpus([write(folder, {name: content}) / name], **options)


def written(corpus):
    return [corpus.document_text(number) for number in range(len(corpus.documents))]


def sentences_of(corpus):
    """The sentences that the corpus's words are shown in, each once."""
    positions = np.arange(len(corpus.tokens))
    found = contexts(corpus, np.stack([positions, positions], axis=1))
    return list(dict.fromkeys(found["context"]))


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def conllu(*words):
    """A sentence; each word is its id, form, lemma and tag, with spaces between."""
    return "".join("\t".join([*word.split(), *"______"]) + "\n" for word in words) + "\n"


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def parquet(records):
    return pd.DataFrame(records).to_parquet()


def _xml_rows(rows, row, cell):
    cells = ("".join(cell.format(escape(str(value))) for value in values) for values in rows)
    return "".join(map(row.format, cells))


def docx(body="", rows=()):
    """A Word document with the given XML, and then a table if there are rows."""
    cell = '<w:tc><w:p><w:r><w:t xml:space="preserve">{}</w:t></w:r></w:p></w:tc>'
    table = f"<w:tbl>{_xml_rows(rows, '<w:tr>{}</w:tr>', cell)}</w:tbl>" if rows else ""
    space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    document = f'<w:document xmlns:w="{space}"><w:body>{body}{table}</w:body></w:document>'
    Document().save(empty := io.BytesIO())
    with zipfile.ZipFile(empty) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return zipped(parts | {"word/document.xml": document})


def ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    sheet = _xml_rows(rows, "<table:table-row>{}</table:table-row>", cell)
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="One">{sheet}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped(
        {"mimetype": kind, "content.xml": content, "META-INF/manifest.xml": "<manifest/>"}
    )
