"""Brushes for the sample scenes. A picture is floating-point RGB from 0 to 1, and a mask has one channel."""

from collections.abc import Iterable
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from PIL import ImageColor

Field = NDArray[Any]

WIDTH, HEIGHT = 1200, 800
X = np.linspace(0, 1, WIDTH, dtype=np.float32)[None, :]
Y = np.linspace(0, 1, HEIGHT, dtype=np.float32)[:, None]


def rgb(colour: str) -> Field:
    return np.array(ImageColor.getrgb(colour), np.float32) / 255


def ramp(values: Field, colours: str) -> Field:
    """Colour values from 0 to 1 along evenly spaced stops, such as "#001 #08f #fff"."""
    stops = np.array([rgb(colour) for colour in colours.split()])
    at = np.linspace(0, len(stops) - 1, 1024)
    table = np.stack([np.interp(at, range(len(stops)), channel) for channel in stops.T], 1)
    return table.astype(np.float32).take((values * 1023).astype(np.intp), axis=0, mode="clip")


def sky(colours: str, horizon: float = 1.0) -> Field:
    return ramp(Y / horizon, colours).repeat(WIDTH, 1)


def step(values: Field, low: float, high: float) -> Field:
    """Rise smoothly from 0 at `low` to 1 at `high`."""
    share = np.clip((values - low) / (high - low), 0, 1)
    return np.asarray(share * share * (3 - 2 * share), np.float32)


def blur(picture: Field, radius: float) -> Field:
    if radius < 4:
        return cv2.GaussianBlur(picture, (0, 0), radius)
    small = cv2.resize(picture, None, fx=2 / radius, fy=2 / radius, interpolation=cv2.INTER_AREA)
    return cv2.resize(blur(small, 2), picture.shape[1::-1])


def noise(rng: Generator, across: int, down: int, rough: float = 0.5, ridged: bool = False) -> Field:
    """Fractal noise of mean 0 and deviation 1, whose largest features number `across` by `down`."""
    total: Field = np.zeros((down, across), np.float32)
    layer: Field = rng.standard_normal((down, across), np.float32)
    weight = 1.0
    while across < WIDTH // 2 and down < HEIGHT:
        fine = (min(across * 8, WIDTH), min(down * 8, HEIGHT)) if ridged else (across, down)
        layer = cv2.resize(layer, fine, interpolation=cv2.INTER_CUBIC)
        total = cv2.resize(total, fine, interpolation=cv2.INTER_CUBIC)
        total = cv2.scaleAdd(-np.abs(layer) if ridged else layer, weight, total)
        across, down, weight = across * 2, down * 2, weight * rough
        layer = rng.standard_normal((down, across), np.float32)
    total = (total - total.mean()) / total.std()
    return np.asarray(cv2.resize(total, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC))


def over(picture: Field, paint: Field | str, mask: Field) -> Field:
    """Lay paint on a picture where the mask says, in place."""
    rows = np.flatnonzero(np.broadcast_to(mask, picture.shape[:2]).any(axis=1))
    band = slice(rows[0], rows[-1] + 1) if len(rows) else slice(0)
    colour = np.broadcast_to(rgb(paint) if isinstance(paint, str) else paint, picture.shape)
    change = colour[band] - picture[band]
    change *= mask[band, :, None]
    picture[band] += change
    return picture


def away(x: float, y: float) -> Field:
    """Each pixel's distance from a point, in picture heights."""
    return np.asarray(np.sqrt(((X - x) * WIDTH / HEIGHT) ** 2 + (Y - y) ** 2))


def glow(picture: Field, x: float, y: float, radius: float, colour: str) -> None:
    picture += (1 / (1 + (away(x, y) / radius) ** 2))[..., None] * rgb(colour)


def shapes(outlines: Iterable[Any], size: tuple[int, int] = (WIDTH, HEIGHT)) -> Field:
    """The mask of some polygons, given in pixels."""
    mask = np.zeros(size[::-1], np.uint8)
    for outline in outlines:
        cv2.fillPoly(mask, [np.round(np.asarray(outline) * 16).astype(np.int32)], 255, cv2.LINE_AA, 4)
    return mask.astype(np.float32) / 255


def oval(x: float, y: float, long: float, short: float, turn: float = 0.0) -> Field:
    angle = np.linspace(0, 2 * np.pi, 40)
    points = (long * np.cos(angle) + 1j * short * np.sin(angle)) * np.exp(1j * turn)
    return np.stack([x + points.real, y + points.imag], 1)


def stars(rng: Generator, picture: Field) -> None:
    points = np.zeros((HEIGHT, WIDTH), np.float32)
    points.flat[rng.integers(points.size, size=2200)] = rng.random(2200) ** 9 * 7 + 0.3
    picture += blur(points, 0.7)[..., None]


def clouds(rng: Generator, picture: Field, horizon: float, cover: float, colours: str) -> None:
    """Clouds that shrink toward the horizon, coloured from their shaded side to their lit one."""
    depth = 0.3 / (np.maximum(horizon - Y, 0) / horizon + 0.3)
    across = (0.5 + (X - 0.5) * depth) * WIDTH
    down = np.broadcast_to(depth * HEIGHT, across.shape).copy()
    field = cv2.remap(noise(rng, 14, 18, 0.58), across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
    lit = 0.6 + (np.roll(field, -7, 0) - field) * 0.4 - field * 0.1
    over(
        picture,
        ramp(lit, colours),
        step(field, 1 - 2 * cover, 2.2 - 2 * cover) * step(Y, horizon, horizon - 0.1),
    )


def land(picture: Field, heights: Field, colours: Field, far: float, near: float) -> None:
    """Paint a relief map seen from the side, its first row standing at `far` and its last at `near`."""
    tops = np.minimum.accumulate((far + (near - far) * Y - heights)[::-1], axis=0)[::-1]
    rows = np.arange(HEIGHT)
    seen = np.stack([np.interp(Y[:, 0], column, rows) for column in tops.T], 1).astype(np.float32)
    columns = np.tile(np.arange(WIDTH, dtype=np.float32), (HEIGHT, 1))
    ground = blur(cv2.remap(colours, columns, seen, cv2.INTER_LINEAR), 0.55)
    over(picture, ground, np.clip((Y - tops[0]) * HEIGHT - 0.5, 0, 1))


def sunlight(heights: Field, elevation: float) -> Field:
    """How brightly a sun on the left lights a relief map, with the shadows that it casts."""
    facing = np.gradient(heights, axis=1) * WIDTH
    raised = heights + X * elevation
    shade = step(np.maximum.accumulate(raised, axis=1) - raised, 0, 0.008)
    return np.asarray((0.55 + 0.45 * np.tanh(facing * 1.1)) * (1 - 0.65 * shade))


def pines(rng: Generator, feet: Iterable[tuple[float, float, float]]) -> Field:
    """The mask of fir trees, each given by the place of its foot and its height, in pixels."""
    outlines = []
    for x, y, height in feet:
        down = np.linspace(0, 1, int(min(height, 160)) // 4 * 2 + 4)
        tiers = np.resize([1.0, 0.3], len(down))
        left, right = (down * height * 0.21 * tiers * rng.uniform(0.6, 1.2, len(down)) for _ in range(2))
        level = y - height + (down + 0.05 * tiers * down) * height
        outlines.append(np.concatenate([np.c_[x - left, level], np.c_[x + right, level][::-1]]))
    return shapes(outlines)


def to_pixels(picture: Field) -> Field:
    return cv2.convertScaleAbs(np.maximum(picture, 0), alpha=255)
