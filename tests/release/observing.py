"""Read what the public interface answers, as plain data.

`make_fixtures.py` records the release's answers with these functions. The tests read today's
answers with the same ones.
"""

import inspect
import io
import json
import re
import sys
from contextlib import redirect_stdout
from pathlib import Path
from unittest.mock import patch

from streamlit.testing.v1 import AppTest

import core
from core.cli.main import main

FIXTURES = Path(__file__).resolve().parent / "format-1"
APP = Path(core.__file__).resolve().parent.parent / "app.py"
CHOICE_WIDGETS = {
    "button_group",
    "checkbox",
    "multiselect",
    "radio",
    "select_slider",
    "selectbox",
    "slider",
    "text_input",
    "toggle",
}


def plain(value):
    """Convert to JSON's types, with paths relative to the fixtures."""
    text = json.dumps(value, allow_nan=False)
    return json.loads(text.replace(json.dumps(f"{FIXTURES}/")[1:-1], ""))


def table_data(table):
    """Convert a DataFrame to its column names and values. Only a named index is data."""
    rows = json.loads(table.to_json(orient="values", double_precision=8))
    names = [str(name) for name in table.columns]
    return plain(
        {
            "index": table.index.tolist() if table.index.name else None,
            "columns": names,
            "values": {name: [row[place] for row in rows] for place, name in enumerate(names)},
        }
    )


def method_answers(result):
    """Call the methods that docs/interface.md lists for this kind of result."""
    match result.id.partition("-")[0]:
        case "layers":
            vectors = {
                str(layer): table_data(result.word_vectors(layer=layer)) for layer in result.layers
            }
            return {"layers": list(result.layers), "word_vectors": vectors}
        case "comparison":
            first, second = result.models[:2]
            spearman = result.similarity(first=second, second=first, measure="spearman")
            return {
                "models": plain(result.models),
                "similarity": table_data(result.similarity(first, second)),
                "similarity by Spearman": table_data(spearman),
            }
        case "attention":
            return {
                "attention": table_data(result.attention()),
                "cooccurrence": table_data(result.cooccurrence(window=2)),
            }
        case "counted":
            return {"runs": table_data(result.runs())}
        case "depth":
            return {"cells": table_data(result.cells())}
        case "inside":
            return {"layers": table_data(result.layers())}
    raise ValueError(f"{result.id} is of an unknown kind")


def exported_names(result, folder):
    """Export a result and list the files. Images are left blank, since drawing them is slow."""
    with patch.multiple(
        "vl_convert",
        vegalite_to_svg=lambda *args, **options: '<svg xmlns="http://www.w3.org/2000/svg"/>',
        svg_to_png=lambda *args, **options: b"",
        svg_to_pdf=lambda *args, **options: b"",
    ):
        written = core.export_result(result, folder)
    assert sorted(written) == sorted(folder.iterdir())
    return sorted(path.name for path in written)


def signature(function):
    """List the positional parameters in order, and every parameter's default."""
    parameters = inspect.signature(function).parameters.values()

    def default(parameter):
        if parameter.default is parameter.empty:
            return "(required)"
        return "(optional)" if parameter.name == "progress" else plain(parameter.default)

    return {
        "positional": [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD],
        "defaults": {p.name: default(p) for p in parameters},
    }


def run_command(*words):
    """Run `layerscope WORDS` in this process. Return its exit code and its standard output."""
    output, code = io.StringIO(), 0
    with patch.object(sys, "argv", ["layerscope", *map(str, words)]), redirect_stdout(output):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
    return code, output.getvalue()


def command_json(*words):
    code, output = run_command(*words, "--json")
    assert code == 0
    return plain(json.loads(output))


def flags_of(command):
    """List the flags in a command's help."""
    code, output = run_command(command, "--help")
    assert code == 0
    options = re.findall(r"^  (--[\w-]+)(?: / (--[\w-]+))?", output, re.MULTILINE)
    return sorted(flag for pair in options for flag in pair if flag)


def _script(app):
    """Run the app at a URL path. AppTest itself can only choose a page by its file."""
    import runpy
    from unittest.mock import patch

    import streamlit as st

    if "link under test" not in st.session_state:
        return
    path, query = st.session_state["link under test"]
    real_navigation = st.navigation

    def navigation(pages, **options):
        chosen = real_navigation(pages, **options)
        if chosen.url_path != path:
            st.switch_page({page.url_path: page for page in pages}[path], query_params=query)
        return chosen

    with patch.object(st, "navigation", navigation):
        runpy.run_path(app)["main"]()


class Screen:
    """What the app shows for a link, such as "/layers-pca" with {"layer": "2"}."""

    def __init__(self, path, query):
        app = AppTest.from_function(_script, args=(str(APP),), default_timeout=300)
        # A first run scans every installed package for components, which takes longer than a
        # screen does. So make that run with no link, and with no packages to scan.
        with patch("importlib.metadata.distributions", return_value=[]):
            app.run()
        app.session_state["link under test"] = path.removeprefix("/"), query
        app.query_params = dict(query)
        app.run()
        texts = [element.proto.body for element in app.get("html")]
        charts = app.get("vega_lite_chart")
        self.address = app.query_params
        self.titles = [title.value for title in app.title]
        self.errors = [exception.message for exception in app.exception]
        self.errors += [text for text in texts if 'class="ls-callout ls-error"' in text]
        self.has_chart = bool(charts)
        self.content = texts + [(chart.proto.spec, str(chart.proto.datasets)) for chart in charts]
        self.choices = [
            as_in_url(element.value)
            for element in [*app.main, *app.sidebar]
            if element.type in CHOICE_WIDGETS
        ]


def as_in_url(value):
    """Write a widget's value as a URL does. A list of one item is the same as that item."""
    if isinstance(value, list):
        return str(value[0]) if len(value) == 1 else [str(item) for item in value]
    return str(value)
