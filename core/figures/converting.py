"""Vega-Lite to SVG, PNG and PDF.

It is also a script, for `drawing.py`, and so imports nothing else of Layerscope. Each line of its
input is a format, a space and a specification; each line of its output is that image, in Base64.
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
    for line in sys.stdin.buffer:
        wanted, _, given = line.decode().partition(" ")
        sys.stdout.buffer.write(base64.b64encode(to_format(to_svg(given), wanted)) + b"\n")
