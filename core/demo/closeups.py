"""The sample scenes without a horizon: from close by, from above, under water and in space."""

import cv2
import numpy as np
from numpy.random import Generator

from twinsight.core.demo import subjects
from twinsight.core.demo.landscapes import drifting
from twinsight.core.demo.paint import (
    HEIGHT,
    WIDTH,
    Field,
    X,
    Y,
    away,
    blur,
    glow,
    noise,
    oval,
    over,
    ramp,
    shapes,
    sky,
    stars,
    step,
    sunlight,
)
from twinsight.core.demo.scene import Scene


def _round(picture: Field, x: int, y: int, radius: int, squash: float = 1.0) -> tuple[Field, Field, Field]:
    """The part of a picture around a point, with each pixel's distance in radii and its angle."""
    box = np.s_[max(y - radius, 0) : min(y + radius, HEIGHT), max(x - radius, 0) : min(x + radius, WIDTH)]
    down, across = np.mgrid[box].astype(np.float32)
    point = (across - x + 1j * (down - y) / squash) / radius
    return picture[box], np.abs(point), np.angle(point)


def _flower(rng: Generator, picture: Field, x: int, y: int, radius: int, colours: str) -> None:
    lean = np.linspace(0, 1, 12)
    stem = np.c_[x + lean**2 * rng.uniform(-90, 90), y + lean * HEIGHT].astype(np.int32)
    cv2.polylines(picture, [stem], False, (0.24, 0.4, 0.13), max(radius // 22, 2))
    part, out, angle = _round(picture, x, y, radius, rng.uniform(0.75, 1))
    for dim in 0.8, 1.0:
        turn = (angle / np.pi / 2 + 0.5) * 9 + dim * 2.5
        petal = np.sin(turn % 1 * np.pi).clip(0)
        length = rng.uniform(0.86, 1, 9)[turn.astype(int) % 9] * petal**0.45
        veins = 0.8 + 0.2 * petal + 0.035 * np.sin(turn * 44) + 0.08 * np.sin(angle + 3.5)
        over(part, ramp(out, colours) * (veins * dim)[..., None], step(length - out, 0, 0.025))
    seeds = np.sin(out * 130 + angle * 13) * np.sin(out * 130 - angle * 8)
    heart = ramp(0.85 - out * 2.4 + seeds * 0.22 - np.sin(angle) * out, "#6a3505 #f0a000 #ffe45c")
    over(part, heart, step(out, 0.22, 0.2))


def flowers(rng: Generator) -> Scene:
    picture = ramp(0.75 - Y * 0.55 + noise(rng, 6, 4, 0.3) * 0.13, "#0c2412 #2f5a1e #86a83c #f2e9a8")
    colours = "#8a0f4a #e0408c #ffa6cf", "#d8c8d8 #ffffff #ffffff", "#b01c5c #ff7eb0 #ffe0ee"
    for count, radius, soft in (20, 50, 9), (7, 85, 3.5):
        for n in range(count):
            _flower(
                rng, picture, int(rng.integers(WIDTH)), int(rng.integers(220, HEIGHT)), radius, colours[n % 3]
            )
        picture = blur(picture, soft)
    for _ in range(2):
        discs = (oval(x, y, r, r) for x, y, r in rng.uniform((0, 0, 14), (WIDTH, 330, 42), (16, 3)))
        over(picture, "#fffbd8", blur(shapes(discs), 2) * 0.2)
    for n, (x, y, radius) in enumerate([(930, 300, 150), (790, 610, 135), (420, 380, 250)]):
        _flower(rng, picture, x, y, radius, colours[n])
    return Scene(picture)


def table(rng: Generator, fruit: int = 0) -> Scene:
    """A plate of citrus slices. Each value of `fruit` is another helping on the same table."""
    grain = np.sin(noise(rng, 2, 9, 0.4) * 9) * 0.07 + noise(rng, 5, 90, 0.9) * 0.08
    picture = ramp(0.62 - X * 0.25 + grain, "#0f2f3a #2a6672 #7fb5b2")
    over(picture, "#08181f", step(np.abs((Y * 4.4 + 0.2) % 1 - 0.5), 0.018, 0.006))
    over(picture, "#06141a", step(away(0.515, 0.53), 0.48, 0.4) * 0.65)
    plate = away(0.5, 0.5)
    rim = np.exp(-(((plate - 0.36) / 0.025) ** 2)) * (X + Y - 1) * 0.6
    over(picture, ramp(0.85 + rim - (X - 0.5) * 0.3, "#8f959c #fffdf6"), step(plate, 0.432, 0.429))
    pulp = noise(rng, 90, 60, 0.9)
    kinds = ("#e85d04 #ffb02e", "#b5172f #ff7058", "#f28a0c #ffc94a"), ("#5c9a1b #cfe56a", "#e3b505 #fff08a")
    serving = np.random.default_rng(fruit)
    for n in range(7 + 3 * fruit):
        turn, reach = n * 2.4 + fruit, 205 - n * (17 - 3 * fruit)
        x, y = int(600 + np.cos(turn) * reach), int(400 + np.sin(turn) * reach)
        radius, colours = int(serving.integers(95, 125)) - 25 * fruit, kinds[fruit][n % len(kinds[fruit])]
        part, out, _ = _round(picture, x + 6, y + 9, radius + 14)
        over(part, "#3a2410", step(out, 1, 0.8) * 0.5)
        part, out, angle = _round(picture, x, y, radius)
        juice = 0.55 + _round(pulp, x, y, radius)[0] * 0.16 + np.sin(angle * 60 + out * 9) * 0.09
        over(part, ramp(juice * 0.4, colours), step(out, 1, 0.98))
        over(part, "#fff3d6", step(out, 0.94, 0.91))
        flesh = step(np.abs(np.sin(angle * 5 + n)) * out, 0.04, 0.1) * step(out, 0.86, 0.82)
        over(part, ramp(juice, colours), flesh)
    return Scene(picture)


def islands(rng: Generator) -> Scene:
    level = noise(rng, 7, 5, 0.55) * 0.07 + 0.7 - np.minimum(away(0.3, 0.4), away(0.76, 0.7) + 0.08) * 0.95
    fine = noise(rng, 110, 80, 0.8)
    picture = ramp(level * 2 + fine * 0.012, "#062f5c #08518a #0a85ad #22c1c3 #9be8d4 #fff4d6")
    over(
        picture,
        "#0c5a6e",
        step(noise(rng, 24, 16, 0.75), 0.7, 1.4) * step(np.abs(level - 0.33), 0.1, 0) * 0.6,
    )
    over(picture, "#ffffff", step(np.abs(level - 0.485 + fine * 0.003), 0.007, 0) * 0.8)
    trees = ramp(sunlight(level * 0.22 + fine * 0.0013, 0.5), "#08281a #1f5e2a #5c9a36 #b4cf5a")
    over(picture, trees, step(level + fine * 0.006, 0.53, 0.54))
    return Scene(picture)


def planet(rng: Generator) -> Scene:
    gas = noise(rng, 5, 4, 0.62)
    picture = ramp(0.3 + gas * 0.13 + (X - Y) * 0.3, "#03030c #0d0c2c #3a1a5e #a83c78 #ffb08a")
    stars(rng, picture)
    across, down = (X - 0.42) * WIDTH / HEIGHT, Y - 0.54
    along, up = across * 0.94 - down * 0.34, across * 0.34 + down * 0.94
    out = away(0.42, 0.54) / 0.29
    bulge = np.sqrt(np.clip(1 - out**2, 0, 1))
    bands = np.interp(
        up - bulge * 0.06 + noise(rng, 14, 30, 0.6) * 0.004, np.linspace(-0.35, 0.3, 44), rng.random(44)
    )
    light = np.clip(bulge * 0.6 + across * 2.2 - down * 1.3, 0.03, 1.1)
    over(picture, ramp(bands, "#b0703f #e3b47c #fbeed0") * light[..., None], step(out, 1, 0.992))
    orbit = np.sqrt(along**2 + (up / 0.24) ** 2)
    dust = np.interp(orbit, np.linspace(0.37, 0.62, 50), rng.uniform(0.3, 1, 50), 0, 0).astype(np.float32)
    seen = np.maximum(step(out, 0.992, 1), up > 0) * step(np.abs(orbit - 0.53), 0.004, 0.012)
    over(picture, ramp(0.6 + along, "#3a3040 #f3dcb4"), blur(dust * seen, 0.6))
    return Scene(picture)


def reef(rng: Generator) -> Scene:
    picture = sky("#35c4dc #0f86b8 #0a4a86 #082a55")
    glow(picture, 0.3, -0.1, 0.28, "#90c8b0")
    rays = np.interp(np.arctan2(X - 0.3, Y + 0.35), np.linspace(-1, 1.2, 70), rng.random(70) ** 2)
    over(picture, "#d8fff6", blur(rays.astype(np.float32), 4) * step(Y, 0.9, -0.2) * 0.4)
    texture = noise(rng, 50, 36, 0.7, ridged=True)
    for floor, rock, corals in (
        (0.72, "#0b4478 #0f568a", ["#125f94"]),
        (0.86, "#06182e #14456a #4f8fa0", ["#b8487e", "#f08a4b", "#e8c35a"]),
    ):
        bed = floor + 0.05 * noise(rng, 6, 2, 0.55)[0]
        for colour in corals:
            roots = rng.integers(WIDTH, size=5)
            twigs = [
                twig
                for x in roots
                for twig in _coral(rng, complex(x, bed[x] * HEIGHT + 15), -rng.uniform(28, 55) * 1j)
            ]
            over(picture, ramp(0.75 + texture * 0.15, f"#0a2a50 {colour}"), shapes(twigs))
        over(
            picture,
            ramp(0.75 + (texture - np.roll(texture, 3, 0)) * 0.3 - (Y - bed) * 4, rock),
            step(Y - bed, 0, 0.003),
        )
    shoal = [
        drifting(subjects.fish(int(size), "#ffd93b #ffe98a"), x, y, size / 520, -0.004, 0.008)
        for size, x, y in rng.uniform((16, -0.1, 0.2), (36, 0.5, 0.48), (18, 3))
    ]
    clowns = [
        drifting(
            subjects.fish(size, "#ff6a13 #ff6a13 #1a1a22 #ffffff")[:, ::-1].copy(),
            x,
            y,
            -size / 2100,
            bob=0.018,
        )
        for size, x, y in ((85, 0.92, 0.46), (140, 0.8, 0.6))
    ]
    return Scene(picture, shoal + clowns)


def _coral(rng: Generator, root: complex, growth: complex, forks: int = 5) -> list[list[tuple[float, float]]]:
    tip, side = root + growth, growth * 0.09j
    twigs = [
        [(point.real, point.imag) for point in (root - side, tip - side * 0.7, tip + side * 0.7, root + side)]
    ]
    for turn in (-1, 1) if forks else ():
        twigs += _coral(
            rng, tip, growth * rng.uniform(0.65, 0.88) * np.exp(1j * turn * rng.uniform(0.15, 0.6)), forks - 1
        )
    return twigs
