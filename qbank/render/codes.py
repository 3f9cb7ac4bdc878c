"""Data Matrix codes as rectangles, which any engine can draw sharply."""

import re

from qbank.exams.answer_sheets import Rectangle


def dark_bars(payload: str, mm: Rectangle) -> list[Rectangle]:
    """A bar for each run of dark modules in a row of the code."""
    import zxingcpp

    code = zxingcpp.create_barcode(payload, zxingcpp.BarcodeFormat.DataMatrix, force_square=True)
    image = memoryview(code.to_image(add_quiet_zones=False))  # type: ignore[arg-type]  # its stub omits the buffer
    side, pixels = len(image), image.tobytes()
    left, top, module = mm[0], mm[1], mm[2] / side
    return [
        (left + run.start() * module, top + row * module, len(run[0]) * module, module)
        for row in range(side)
        for run in re.finditer(b"\0+", pixels[row * side : (row + 1) * side])
    ]
