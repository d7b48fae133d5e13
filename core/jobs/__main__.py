import sys
from pathlib import Path

from .. import memory
from .worker import work

memory.collect_rarely()
work(Path(sys.argv[1]))
