"""Telling the files of an earlier export from the user's own, which are never replaced.

An export's report holds the checksum of each file, and its own, in a comment. So the record goes
wherever the folder goes, and adds no file to it. If the report has gone, a file is still known by
being the same as its replacement. A PDF never is, so it holds its own checksum too.
"""

import codecs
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
_FIRST_BYTES = {".csv": codecs.BOM_UTF8, ".svg": b"<svg", ".png": b"\x89PNG", ".pdf": b"%PDF"}
_SECONDS_TO_EXPORT, _SECONDS_TO_REPORT = 900, 10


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
        return {file.name: file_digest(file) for file in _unrecorded_export(folder, report)}
    recorded = json.loads(record[1])
    files = [file for file in folder.iterdir() if file.name in recorded and file.is_file()]
    found = {file.name: file_digest(file) for file in files}
    found[REPORT] = checksum(report.replace(record[0], b""))
    return {name: value for name, value in found.items() if recorded.get(name) == value}


def _unrecorded_export(folder: Path, report: bytes) -> list[Path]:
    """Find the files of an export by release 0.1.0, which kept no checksums, by their times.

    It wrote every table, then each figure with its PDF last, then at once the report. A file that
    has been edited since is out of that order.
    """
    is_report = b'<p class="kind">Layerscope report: ' in report
    if not (is_report and report.endswith(b"</dd></dl>\n" + _END)):
        return []
    end = (folder / REPORT).stat().st_mtime
    files = [file for file in folder.iterdir() if file.suffix in _FIRST_BYTES and file.is_file()]
    times = {file: file.stat().st_mtime for file in files if _looks_exported(file)}
    times = {file: at for file, at in times.items() if end - _SECONDS_TO_EXPORT <= at <= end}
    last_pdf = max((at for file, at in times.items() if file.suffix == ".pdf"), default=0.0)
    if end - last_pdf > _SECONDS_TO_REPORT:
        return []
    in_order = (f for f, at in times.items() if at <= times.get(f.with_suffix(".pdf"), last_pdf))
    return [*in_order, folder / REPORT]


def _looks_exported(file: Path) -> bool:
    """A spreadsheet's CSV may start with a byte order mark too, but its lines end in CR LF."""
    with file.open("rb") as opened:
        line = opened.readline(2**16)
    from_spreadsheet = file.suffix == ".csv" and line.endswith(b"\r\n")
    return line.startswith(_FIRST_BYTES[file.suffix]) and not from_spreadsheet
