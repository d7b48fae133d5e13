"""What a result answers through its documented names, as plain data.

`make_fixtures.py` records a release's answers with these functions, and the tests read today's.
"""

import json
from pathlib import Path

import core

FIXTURES = Path(__file__).resolve().parent / "format-1"


def plain(value):
    """Convert to JSON's types."""
    return json.loads(json.dumps(value, allow_nan=False))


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
        case "ranking":
            return {"ranking": table_data(result.ranking())}
        case "pruning":
            return {"layers": table_data(result.layers()), "curve": table_data(result.curve())}
        case "senses":
            return {"uses": table_data(result.uses()), "three": table_data(result.uses(1, 3))}
        case "attention":
            tables = {"cooccurrence": result.cooccurrence(window=2)}
            if result.to_json()["heads"]:
                tables["attention"] = result.attention()
            if "parts" in result.to_json():
                tables["specificity"] = result.specificity()
            return {name: table_data(table) for name, table in tables.items()}
        case "counted":
            return {"runs": table_data(result.runs())}
        case "depth":
            return {"cells": table_data(result.cells())}
        case "inside":
            return {"layers": table_data(result.layers())}
    raise ValueError(f"{result.id} is of an unknown kind")


def answers(result):
    return {
        "id": result.id,
        "json": plain(result.to_json()),
        "methods": method_answers(result),
        "stored": {
            "title": result.title,
            "tables": {name: table_data(table) for name, table in core.tables(result).items()},
            "charts": sorted(core.charts(result)),
        },
    }
