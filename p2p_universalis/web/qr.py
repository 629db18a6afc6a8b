"""An address as a QR code."""

import segno


def modules(address: str, margin: int) -> list[str]:
    """Rows of "1" for dark and "0" for light."""
    code = segno.make_qr(address, error="l")
    return ["".join(str(int(dark)) for dark in row) for row in code.matrix_iter(border=margin)]


def half_blocks(address: str) -> list[str]:
    """Two rows to a line of a terminal. The blocks are the dark modules."""
    rows = modules(address, margin=2)
    rows.append("0" * len(rows))
    return [
        "".join(" ▄▀█"[int(upper + lower, 2)] for upper, lower in zip(*pair, strict=True))
        for pair in zip(rows[::2], rows[1::2], strict=True)
    ]
