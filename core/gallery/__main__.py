"""`python -m core.gallery [STUDY...]` rebuilds the shipped gallery from data/gallery.toml."""

import sys
import tomllib

from .. import environment, terminal
from . import summaries
from .recipe import build

listed = tomllib.loads((environment.DATA / "gallery.toml").read_text("utf-8"))
with terminal.progress_on_stderr() as report:
    terminal.warn(build({study: listed[study] for study in sys.argv[1:] or listed}, report))
summaries.store()
