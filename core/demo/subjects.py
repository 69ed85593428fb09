"""The things that move through the sample scenes, as cut-outs."""

import cv2
import numpy as np

from twinsight.core.demo.paint import Field, blur, oval, over, ramp, rgb, shapes, step
from twinsight.core.demo.scene import cut_out


def _grid(width: int, height: int) -> tuple[Field, Field]:
    return np.linspace(-1, 1, width, dtype=np.float32)[None], np.linspace(0, 1, height, dtype=np.float32)[
        :, None
    ]


def _sized(colours: Field, mask: Field, height: int) -> Field:
    scale = height / len(mask)
    return cv2.resize(cut_out(colours, mask), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def balloon(height: int, colours: str, zigzag: bool = False) -> Field:
    x, y = _grid(360, 500)
    dome = np.sqrt(np.clip(1 - ((y - 0.35) / 0.34) ** 2, 1e-6, 1))
    radius = 0.95 * np.where(y < 0.35, dome, 0.17 + 0.83 * np.cos(np.clip(y - 0.35, 0, 0.49) * 3.2) ** 1.15)
    across = np.clip(x / radius, -1, 1)
    gore = np.arcsin(across) / np.pi * 11 + 5.5
    palette = np.array([rgb(colour) for colour in colours.split()])
    panel = y * 9 + np.abs(gore % 2 - 1) * 0.8 if zigzag else gore
    light = (0.82 - 0.3 * across - 0.22 * across**2 + 0.25 * (0.4 - y)) * (
        0.88 + 0.2 * np.sin(gore % 1 * np.pi)
    )
    cloth = palette[panel.astype(int) % len(palette)] * light[..., None]
    mask = step(radius - np.abs(x), 0.0, 0.012) * (y < 0.83)
    ropes = [
        [(180 + n * 13, 410), (182 + n * 13, 410), (181 + n * 8, 458), (180 + n * 8, 458)] for n in (-2, 0, 2)
    ]
    basket = shapes([*ropes, [(160, 455), (201, 455), (197, 490), (164, 490)]], (360, 500))
    return _sized(over(cloth, "#4a2f1c", basket), np.maximum(mask, basket), height)


def yacht(height: int, sails: str) -> Field:
    """With its reflection, so that its middle is its waterline."""
    size, up = (360, 400), np.linspace(0, 1, 24)
    main = [(172, 345), *zip(172 - 135 * (1 - up**1.6), 338 - 325 * up, strict=True)]
    jib = [(190, 335), *zip(325 - 143 * up**1.35, 350 - 300 * up, strict=True), (198, 200)]
    cloth = shapes([main, jib], size)
    hull = [(25, 365), (340, 356), (300, 399), (48, 399)]
    wood = shapes([hull, [(174, 5), (178, 5), (179, 365), (173, 365)], oval(140, 364, 60, 12)], size)
    x, y = _grid(*size)
    colours = over(ramp(0.5 + 0.5 * x + 0.06 * ((y * 11 + x) % 1), sails), "#21162b", wood)
    mask = np.maximum(cloth, wood)
    rippled = np.array([np.roll(row, int(np.sin(n * 0.4) * n / 22)) for n, row in enumerate(mask[::-1])])
    return _sized(
        np.vstack([colours, colours[::-1] * 0.5]), np.vstack([mask, rippled * 0.6 * (1 - y)]), height * 2
    )


def bird(height: int, lift: float) -> Field:
    x = np.linspace(-1, 1, 21)
    edge = 40 - np.sin(np.abs(x) * 2.2) * 24 * lift
    outline = [*np.c_[60 + 55 * x, edge], *np.c_[60 + 55 * x, edge + 9 * (1 - np.abs(x))][::-1]]
    return _sized(rgb("#2a1c30"), shapes([outline], (120, 80)), height)


def fish(height: int, colours: str) -> Field:
    size = (300, 160)
    x, y = _grid(*size)
    along = np.linspace(0, 1, 30)
    girth = 52 * np.sin(along**1.35 * np.pi) ** 0.75 + 7 * (1 - along)
    body = shapes([[*np.c_[60 + 230 * along, 80 - girth], *np.c_[60 + 230 * along, 80 + girth][::-1]]], size)
    tail = [(75, 80), (8, 28), (30, 80), (8, 132)]
    fins = shapes([tail, [(100, 60), (112, 10), (215, 32)], [(120, 105), (125, 150), (195, 125)]], size)
    skin = ramp(step(np.sin(x * 10 + 3 * (y - 0.5) ** 2), -0.1, 0.9) * body, colours)
    skin *= (1.2 - 0.65 * y + 0.05 * np.sin(x * 70) * np.sin(y * 70))[..., None]
    over(skin, "#0b1420", shapes([oval(255, 70, 7, 7)], size))
    return _sized(skin, np.maximum(body, blur(fins, 1) * 0.8), height)
