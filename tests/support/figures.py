from xml.etree import ElementTree


def drawn_texts(figure):
    """Checks a figure against Vega-Lite's schema, draws it, and returns the texts drawn."""
    specification = figure.inline_specification() | {"datasets": {}}
    type(figure.chart).validate(specification)
    assert "columns" in specification or "concat" not in specification  # Or Streamlit stacks them.
    assert not figure.table.empty
    image = ElementTree.fromstring(figure.image("svg"))
    return ["".join(node.itertext()) for node in image.iter() if node.tag.endswith("}text")]
