"""The read-only site, for Streamlit Community Cloud: `streamlit run cloud/app.py`."""

import os
import sys
from importlib import import_module
from pathlib import Path

os.environ["LAYERSCOPE_READ_ONLY"] = "1"
if (root := str(Path(__file__).resolve().parent.parent)) not in sys.path:
    sys.path.insert(0, root)

import_module("core.memory").use_sparingly()
import_module("pages.widgets.navigation").run()
