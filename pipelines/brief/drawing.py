"""A chart laid out as boxes and labels, which HTML sets as SVG and a Word file as a picture."""

import io
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from pipelines.brief.document import Chart
from pipelines.brief.markdown import one_line
from warehouse.figures.colours import ON_PAPER

FONT_SIZE = 11
_LINE = 16
_PLAIN, _INK = ON_PAPER["other"], "#30343B"
_SHARPNESS = 3
"""A picture's pixels to one of the layout's, so that it prints well."""


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str


class Label(NamedTuple):
    x: float
    y: float
    """Of its baseline."""
    text: str
    is_centred: bool = True


class Drawing(NamedTuple):
    width: int
    height: int
    boxes: list[Box]
    labels: list[Label]


def lay_out(chart: Chart, width: int, height: int) -> Drawing:
    drawing = Drawing(width, height, [], [])
    colours = [ON_PAPER.get(layer.fabric or "", _PLAIN) for layer in chart.layers]
    top = _LINE + (_add_legend(drawing, chart, colours) if len(chart.layers) > 1 else 0)
    stacks = [
        [value or 0.0 for value in stack]
        for stack in zip(*(each.values for each in chart.layers), strict=True)
    ]
    highest = max(sum(value for value in stack if value > 0) for stack in stacks)
    lowest = min(sum(value for value in stack if value < 0) for stack in stacks)
    scale = (height - _LINE - top) / (highest - lowest or 1)
    zero, step = top + highest * scale, width / len(stacks)
    for position, (column, stack) in enumerate(zip(chart.columns, stacks, strict=True)):
        middle, thickness, above, below = step * (position + 0.5), min(0.66 * step, 64), zero, zero
        for value, colour in zip(stack, colours, strict=True):
            size = abs(value) * scale
            above, below = (above - size, below) if value > 0 else (above, below + size)
            if size:
                y = above if value > 0 else below - size
                drawing.boxes.append(Box(middle - thickness / 2, y, thickness, size, colour))
        drawing.labels.append(Label(middle, above - 4, one_line(column.words)))
        drawing.labels.append(Label(middle, height - 3, one_line(column.label)))
    drawing.boxes.append(Box(0, zero, width, 0.6, ON_PAPER["either"]))
    return drawing


def _add_legend(drawing: Drawing, chart: Chart, colours: list[str]) -> int:
    """Returns its height."""
    x, y = 0.0, 0
    for layer, colour in zip(chart.layers, colours, strict=True):
        needed = 20 + 0.52 * FONT_SIZE * len(layer.name)
        if x and x + needed > drawing.width:
            x, y = 0, y + _LINE
        drawing.boxes.append(Box(x, y + 2, 8, 8, colour))
        drawing.labels.append(Label(x + 11, y + 10, one_line(layer.name), is_centred=False))
        x += needed
    return y + _LINE


def as_png(drawing: Drawing) -> bytes:
    picture = Image.new("RGB", (drawing.width * _SHARPNESS, drawing.height * _SHARPNESS), "white")
    pen, font = ImageDraw.Draw(picture), ImageFont.load_default(FONT_SIZE * _SHARPNESS)
    for x, y, width, height, colour in drawing.boxes:
        pen.rectangle([edge * _SHARPNESS for edge in (x, y, x + width, y + height)], colour)
    for x, y, text, is_centred in drawing.labels:
        # Pillow's own font has no minus sign.
        place, anchor = (x * _SHARPNESS, y * _SHARPNESS), "ms" if is_centred else "ls"
        pen.text(place, text.replace("−", "-"), _INK, font, anchor)
    picture.save(buffer := io.BytesIO(), "PNG")
    return buffer.getvalue()
