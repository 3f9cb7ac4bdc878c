"""What a scanner or a phone makes of a sheet."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scanning.pen import SCALE

BILINEAR = Image.Resampling.BILINEAR


def grainy(image, rng, light=1.0, noise=3):
    grey = np.asarray(image, np.float32) * light + noise * rng.standard_normal(image.size[::-1], np.float32)
    return Image.fromarray(grey.clip(0, 255).astype(np.uint8))


def scanned(sheet, rng, dpi=200, turn=0):
    size = [round(side * dpi / 25.4 / SCALE) for side in sheet.size]
    image = sheet.rotate(rng.uniform(-1.5, 1.5), BILINEAR, fillcolor=255).resize(size, BILINEAR)
    return grainy(image.rotate(turn, BILINEAR, expand=True, fillcolor=255), rng, rng.uniform(0.9, 1))


def one_bit(sheet, threshold=128):
    return sheet.resize((sheet.width * 3 // 2, sheet.height * 3 // 2), BILINEAR).point(
        lambda v: 255 * (v > threshold), "1"
    )


def shrunken(sheet, share):
    paper, small = Image.new("L", sheet.size, 255), sheet.resize([round(share * side) for side in sheet.size], BILINEAR)
    paper.paste(small, ((sheet.width - small.width) // 2, (sheet.height - small.height) // 2))
    return paper


def torn(sheet, corner, mm=62):
    x, y = (sheet.width * (corner in (1, 2)), sheet.height * (corner > 1))
    across, down = mm * SCALE * (-1 if x else 1), mm * SCALE * (-1.4 if y else 1)
    sheet = sheet.copy()
    ImageDraw.Draw(sheet).polygon([(x, y), (x + across, y), (x, y + down)], 90)
    return sheet


def photographed(sheet, rng, curl=4, shadow=0.6, blur=1.2, size=(2250, 3000), turn=None, tilt=0.06):
    """On a dark desk at any angle, in perspective, bowed by up to `curl` millimetres, and partly in shadow."""
    turn = np.radians(rng.uniform(0, 360) if turn is None else turn)
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)
    seen = (corners - 0.5 + rng.uniform(-tilt, tilt, (4, 2))) * sheet.size
    seen = seen @ np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    size = size if np.ptp(seen[:, 0]) < np.ptp(seen[:, 1]) else size[::-1]
    seen = seen * rng.uniform(0.85, 0.98) * (np.array(size) / 2 / abs(seen).max(axis=0)).min() + np.array(size) / 2
    rows = [
        row
        for (x, y), (u, v) in zip(seen, corners, strict=True)
        for row in ([x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y])
    ]
    back = np.append(np.linalg.solve(rows, corners.ravel()), 1).reshape(3, 3)
    direction = rng.uniform(0, 2 * np.pi)
    bow, axis = curl * SCALE * np.array([np.cos(direction), np.sin(direction)]), rng.integers(2)

    def source(x, y):
        u, v, w = back @ (x, y, 1)
        at = np.array([u, v]) / w
        return at * sheet.size + bow * np.sin(np.pi * at[axis].clip(0, 1))

    step = 125
    tiles = [(x, y, x + step, y + step) for x in range(0, size[0], step) for y in range(0, size[1], step)]
    mesh = [((a, b, c, d), [*source(a, b), *source(a, d), *source(c, d), *source(c, b)]) for a, b, c, d in tiles]
    image = sheet.point(lambda grey: max(grey, 1)).transform(size, Image.Transform.MESH, mesh, BILINEAR, fillcolor=0)
    image = image.point(lambda grey: 20 + grey * 0.88 if grey else 70).filter(ImageFilter.GaussianBlur(blur))
    direction = rng.uniform(0, 2 * np.pi)
    x, y = (np.linspace(-1, 1, side, dtype=np.float32) for side in size)
    across = float(np.cos(direction)) * x + float(np.sin(direction)) * y[:, None] - float(rng.uniform(-0.5, 0.5))
    return grainy(image, rng, 1 - shadow * (0.5 + across / float(rng.uniform(0.03, 0.8))).clip(0, 1))
