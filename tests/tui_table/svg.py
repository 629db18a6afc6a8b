"""A terminal's screen as a self-contained SVG that keeps its grid in any monospaced font."""

import re
from html import escape

from rich.cells import cell_len
from rich.style import Style

WIDE, HIGH, MARGIN = 9, 20, 12
FONTS = "'DejaVu Sans Mono',Menlo,Consolas,'Liberation Mono',monospace"

# Fonts leave gaps between these, so they are drawn, from the top left corner of their cell.
_LINES = {
    "─": "m0 10h9",
    "│": "m4.5 0v20",
    "╭": "m4.5 20v-5.5q0-4.5 4.5-4.5",
    "╮": "m4.5 20v-5.5q0-4.5-4.5-4.5",
    "╰": "m4.5 0v5.5q0 4.5 4.5 4.5",
    "╯": "m4.5 0v5.5q0 4.5-4.5 4.5",
    "▐": "m7 0v20",
    "━": "m0 10h9",
    "┃": "m4.5 0v20",
    "┏": "m4.5 20v-10h4.5",
    "┓": "m4.5 20v-10h-4.5",
    "┗": "m4.5 0v10h4.5",
    "┛": "m4.5 0v10h-4.5",
}
_HEAVY = "━┃┏┓┗┛"
# A symbol may come from another font, with another width, so it is placed alone.
_PIECES = re.compile(r"─+|━+|[!-~А-яЁё]+(?: [!-~А-яЁё]+)*|\S")


def draw(strips, theme, title):
    fills, marks, background = [], [], theme.background
    usual = Style(color=theme.foreground, bgcolor=background)
    for row, strip in enumerate(strips):
        x, y = 0, row * HIGH
        for text, own, _control in strip.simplify():
            style = usual + own
            ink, paper = style.color.get_truecolor().hex, style.bgcolor.get_truecolor().hex
            if style.reverse:
                ink, paper = paper, ink
            width = cell_len(text) * WIDE
            if paper != background:
                fills.append(f'<path d="M{x} {y}h{width}v{HIGH}H{x}z" fill="{paper}"/>')
            if style.underline:
                fills.append(f'<path d="M{x} {y + 17.5}h{width}" stroke="{ink}"/>')
            for piece in _PIECES.finditer(text):
                left = x + cell_len(text[: piece.start()]) * WIDE
                marks.append(_mark(piece[0], left, y, ink, style))
            x += width
    width, height = strips[0].cell_length * WIDE + 2 * MARGIN, len(strips) * HIGH + 2 * MARGIN
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="{-MARGIN} {-MARGIN} {width} {height}" font-family="{FONTS}" font-size="15">',
            f"<title>{escape(title)}</title>",
            f'<rect x="{-MARGIN}" y="{-MARGIN}" width="{width}" height="{height}" rx="10" '
            f'fill="{background}"/>',
            '<g shape-rendering="crispEdges">',
            *fills,
            "</g>",
            *marks,
            "</svg>\n",
        ]
    )


def _mark(text, x, y, ink, style):
    if line := _LINES.get(text[0]):
        more = f"h{(len(text) - 1) * WIDE}" * (len(text) > 1)
        weight = ' stroke-width="2.5"' * (text[0] in _HEAVY)
        return f'<path d="M{x} {y}{line}{more}" stroke="{ink}"{weight} fill="none"/>'
    face = ' font-weight="bold"' * bool(style.bold) + ' font-style="italic"' * bool(style.italic)
    fit = f' textLength="{cell_len(text) * WIDE}"' * (len(text) > 1)
    return f'<text x="{x}" y="{y + 15}" fill="{ink}"{face}{fit}>{escape(text)}</text>'
