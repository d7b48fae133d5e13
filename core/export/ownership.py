"""Telling the files of an earlier export from the user's own, which are never replaced.

An export's report holds the checksum of each file, and its own, in a comment. So the record goes
wherever the folder goes, and adds no file to it. If the report has gone, a file is still known by
being the same as its replacement. A PDF never is, so it holds its own checksum too.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path

from ..hashing import file_digest

REPORT = "report.html"
_END = b"</body></html>"
_RECORD = re.compile(rb'<!-- Layerscope wrote: (\{("[^"/\s]+": "\w+"(, )?)*\}) -->\n')
_STAMP = re.compile(rb"% Layerscope wrote: (\w+)\n")
_KIND = b'<p class="kind">Layerscope report: '


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def with_record(report: bytes, checksums: Mapping[str, str]) -> bytes:
    record = json.dumps({**checksums, REPORT: checksum(report)}, sort_keys=True)
    return report.removesuffix(_END) + f"<!-- Layerscope wrote: {record} -->\n".encode() + _END


def stamped(pdf: bytes) -> bytes:
    """Add a PDF's checksum as a comment near its end, where it moves none of its objects."""
    body, keyword, end = pdf.rpartition(b"startxref")
    return body + f"% Layerscope wrote: {checksum(pdf)}\n".encode() + keyword + end


def is_stamped(content: bytes) -> bool:
    stamp = _STAMP.search(content)
    return stamp is not None and stamp[1].decode() == checksum(content.replace(stamp[0], b""))


def unchanged_files(folder: Path) -> dict[str, str]:
    """The checksum of each file that the folder's report vouches for, and nobody has changed."""
    if not (folder / REPORT).is_file():
        return {}
    report = (folder / REPORT).read_bytes()
    if not (record := _RECORD.search(report)):
        return {}
    recorded = json.loads(record[1])
    files = [file for file in folder.iterdir() if file.name in recorded and file.is_file()]
    found = {file.name: file_digest(file) for file in files}
    found[REPORT] = checksum(report.replace(record[0], b""))
    return {name: value for name, value in found.items() if recorded.get(name) == value}


def holds_other_result(folder: Path, identifier: str) -> bool:
    """Whether the folder has the export of another result, even one that has been edited."""
    report = (folder / REPORT).read_bytes() if (folder / REPORT).is_file() else b""
    return _KIND in report and f"The result {identifier} was computed".encode() not in report
