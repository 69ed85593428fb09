"""The sample scenes with a horizon."""

import numpy as np
from numpy.random import Generator

from twinsight.core.demo import subjects
from twinsight.core.demo.paint import (
    HEIGHT,
    WIDTH,
    Field,
    X,
    Y,
    away,
    blur,
    clouds,
    glow,
    land,
    noise,
    over,
    pines,
    ramp,
    shapes,
    sky,
    stars,
    step,
    sunlight,
)
from twinsight.core.demo.scene import Actor, Scene


def drifting(pixels: Field, x: float, y: float, across: float, down: float = 0.0, bob: float = 0.0) -> Actor:
    return Actor(
        pixels, lambda time: (x + across * time, y + down * time + bob * np.sin(time * 1.7 + x * 40))
    )


def _peaks(rng: Generator, picture: Field, foot: float, tall: Field, snow: str, rock: str) -> None:
    heights = np.maximum(noise(rng, 4, 3, 0.46, ridged=True) * 0.14 + 0.62, 0) * step(Y, 1.05, 0.2) * tall
    light = sunlight(heights, 0.35)
    grain = noise(rng, 60, 40, 0.85)
    ground = ramp(light + grain * 0.05, rock)
    over(
        ground,
        ramp(light + grain * 0.06, "#10262c #27482f #6d8b3c"),
        step(heights + grain * 0.008, 0.07, 0.04),
    )
    over(ground, ramp(light, snow), step(heights + grain * 0.028, 0.15, 0.18))
    land(picture, heights, ground, foot - 0.09, foot + 0.02)


def alpine_lake(rng: Generator) -> Scene:
    picture = sky("#1c56a8 #5b9bd9 #d8e8f0", 0.6)
    clouds(rng, picture, 0.6, 0.3, "#8fa3c4 #e8edf5 #ffffff")
    tall = 0.24 + 0.22 * np.exp(-(((X - 0.42) / 0.26) ** 2))
    _peaks(rng, picture, 0.62, tall, "#5f7fb5 #b9c9e4 #fff3e0 #ffffff", "#27344f #596077 #c2a58c")
    for colour, count in ("#24443f", 260), ("#0e2420", 110):
        feet = [
            (x * WIDTH, 0.625 * HEIGHT, rng.uniform(0.5, 1) * (16 + 900 * (x - 0.45) ** 4 * 260 / count))
            for x in rng.random(count)
        ]
        over(picture, colour, pines(rng, feet))
    return Scene(picture, shore=0.62, swell=0.45, water=(0.62, 0.8, 0.84))


def dunes(rng: Generator) -> Scene:
    picture = sky("#14508c #5fa3c7 #f6dcb8", 0.36)
    clouds(rng, picture, 0.36, 0.12, "#c9c5d4 #fff6ea")
    depth = 0.3 / (Y + 0.3)
    wander = blur(noise(rng, 4, 6, 0.2), 12)
    crests = ((X - 0.5) * depth * 7 + depth * 6 + wander * 0.3) % 1
    slopes = np.minimum(crests / 0.62, (1 - crests) / 0.38) ** 1.5
    heights = slopes * (0.02 + 0.14 * Y) * (1 + 0.25 * blur(noise(rng, 5, 7, 0.2), 12))
    ripples = np.sin(depth * 900 + X * 160 + noise(rng, 24, 30, 0.3) * 2.5) * Y * 0.04
    sand = ramp(blur(sunlight(heights, 0.2), 2.5) + ripples, "#3a1c2a #7a3526 #cf6f2f #f0a352 #ffd596")
    land(picture, heights, over(sand, "#f1cba6", step(Y, 0.45, -0.2) * 0.8), 0.36, 1.25)
    return Scene(picture)


def sunset(
    rng: Generator, sails: str = "#5c3350 #ffd9b0 #8a4a58", start: float = 0.2, speed: float = 0.045
) -> Scene:
    picture = sky("#252a66 #7a3f86 #e4605e #ffb454", 0.56)
    glow(picture, 0.66, 0.47, 0.1, "#ffa848")
    over(picture, "#fffbe0", step(away(0.66, 0.47), 0.046, 0.04))
    clouds(rng, picture, 0.52, 0.42, "#35285c #7c3c6e #f2796a #ffd08a")
    for colour, reach, tall in ("#8a4668", 0.5, 0.1), ("#3a2348", 0.3, 0.19):
        cape = step(X, reach, -0.05) * tall * (1 + 0.13 * noise(rng, 8, 2, 0.55)[:1])
        over(picture, colour, step(Y + cape, 0.56, 0.562))
    gulls = [
        drifting(subjects.bird(int(size), lift), x, y, -0.02, -0.003, 0.006)
        for size, lift, x, y in rng.uniform((16, 0.3, 0.7, 0.2), (36, 1, 1.0, 0.36), (6, 4))
    ]
    boat = drifting(subjects.yacht(290, sails), start, 0.69, speed, bob=0.004)
    return Scene(picture, [*gulls, boat], shore=0.56, swell=3.2, water=(0.7, 0.62, 0.74))


def aurora(rng: Generator) -> Scene:
    picture = sky("#040819 #0a1c3c #14485a", 0.8)
    stars(rng, picture)
    for level, slope in (0.52, -0.42), (0.5, 0.1):
        above = level + slope * (X - 0.4) + 0.045 * noise(rng, 6, 2, 0.35)[:1] - Y
        rays = 0.75 + 0.17 * noise(rng, 24, 2, 0.75)[:1]
        veil = step(above, -0.025, 0.02) * np.exp(-np.maximum(above, 0) * 6.5 / rays) * rays
        picture += ramp(above * 3, "#5dffa8 #14d99a #5a6fe0 #d040d0") * veil[..., None] * (0.5 - slope)
    _peaks(rng, picture, 0.8, 0.14 + 0.26 * X**2, "#0e2440 #2f6577 #9fe0d0", "#060d1c #13293a #27505a")
    over(picture, "#061420", step(Y, 0.7, 0.8) * 0.75)
    feet = [(x, 645, rng.uniform(0.4, 1) * (250 - x * 0.5)) for x in rng.uniform(0, 440, 24)]
    over(picture, "#02070e", pines(rng, feet))
    return Scene(picture, shore=0.8, swell=0.5)


def valley(rng: Generator) -> Scene:
    picture = sky("#6fa5cf #c5d5dc #ffe6bf", 0.5)
    glow(picture, 0.12, 0.36, 0.16, "#8a6428")
    clouds(rng, picture, 0.45, 0.25, "#b4aec4 #fff0dc #ffffff")
    for near in np.linspace(0, 1, 6).tolist():
        ridge = 0.47 + 0.42 * near**1.4 + (0.022 + 0.03 * near) * noise(rng, 5, 2, 0.45)[0]
        feet = [
            (x, ridge[x] * HEIGHT + 4, rng.uniform(0.5, 1) * (4 + 85 * near**2))
            for x in rng.integers(WIDTH, size=240)
        ]
        mask = np.maximum(step(Y - ridge, 0, 0.002), pines(rng, feet))
        mist = 0.15 + near * 0.85 - np.clip(Y - ridge, 0, 0.2) * 2.2 * (1.15 - near)
        over(picture, ramp(mist, "#f3e3cd #a9bcc4 #5f8d9c #2c5d68 #0d2c30"), mask)
    return Scene(picture)


def balloons(rng: Generator) -> Scene:
    scene = valley(rng)
    scene.actors = [
        drifting(subjects.balloon(70, "#3f7fbf #f5f0e6"), 0.2, 0.42, 0.006, -0.006),
        drifting(subjects.balloon(150, "#1f9e89 #ffd23f #f5f0e6", zigzag=True), 0.86, 0.5, -0.014, -0.02),
        drifting(subjects.balloon(370, "#e03a2f #ff9f1c #ffe8b0 #ff9f1c"), 0.42, 0.58, 0.024, -0.026),
    ]
    return scene


def harbour(rng: Generator) -> Scene:
    picture = sky("#0b1238 #2b2f78 #8a4d92 #f08c6c", 0.68)
    clouds(rng, picture, 0.6, 0.25, "#1d1f52 #5a4488 #c06f92")
    over(picture, "#fff6dc", step(away(0.84, 0.17), 0.036, 0.033) * step(away(0.83, 0.16), 0.03, 0.034))
    lights = np.zeros_like(picture)
    for wall, tallest, lit in ("#4b3a78", 300, 0.1), ("#23214d", 420, 0.3), ("#10122b", 210, 0.45):
        for left in rng.permutation(np.arange(0, WIDTH - 60, 46)).tolist():
            wide = int(rng.integers(6, 11)) * 6
            tall = (
                int(rng.uniform(0.3, 1) * tallest * (0.3 + 0.7 * np.exp(-(((left - 460) / 300) ** 2))))
                // 8
                * 8
            )
            block = np.s_[544 - tall : 544, left : left + wide]
            picture[block] = ramp(np.linspace(0, 1, wide)[None], f"{wall} {wall} #34305f")
            picture[520 - tall : 544 - tall, left + 12 : left + 12 + int(rng.choice([0, 0, 2, 14]))] = (
                picture[543, left]
            )
            rooms = rng.random((tall // 8, wide // 6))
            lamps = (
                ramp(rng.random(rooms.shape), "#ffb050 #ffe0a0 #a8dcff")
                * (np.maximum(lit - rooms, 0) / 0.3)[..., None]
            )
            lights[block] = np.kron(lamps, np.pad(np.ones((3, 4, 1)), ((3, 2), (1, 1), (0, 0))))
    quay = [[(x, 536), (x + 4, 536), (x + 4, 540), (x, 540)] for x in range(5, WIDTH, 24)]
    over(lights, "#ffd890", shapes(quay))
    return Scene(picture + lights + blur(lights, 7) * 0.9, shore=0.68, swell=1.1)
