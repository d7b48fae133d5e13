"""Vega-Lite to SVG, PNG and PDF.

It is also a script, for `drawing.py`, and so imports nothing else of Layerscope. Its argument is
a format. It reads specifications for "svg", and SVG for the others, and writes their images. Both
are in Base64, one to a line.
"""

import base64
import sys


def to_svg(specification: str) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(specification, allowed_base_urls=[])


def to_format(svg: str, image_format: str) -> bytes:
    import vl_convert

    if image_format == "svg":
        return svg.encode()
    if image_format == "png":
        return vl_convert.svg_to_png(svg, scale=3)
    return vl_convert.svg_to_pdf(svg)


if __name__ == "__main__":
    wanted = sys.argv[1]
    for line in sys.stdin.buffer:
        given = base64.b64decode(line).decode()
        image = to_format(to_svg(given) if wanted == "svg" else given, wanted)
        sys.stdout.buffer.write(base64.b64encode(image) + b"\n")
