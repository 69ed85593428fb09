"""A scene as a backdrop, water and things that move, and its picture at any moment."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np
from PIL import Image

from twinsight.core.demo.paint import HEIGHT, WIDTH, Field, noise, to_pixels


@dataclass(frozen=True)
class Actor:
    """A cut-out with transparency. `place` says where its middle is at a time, in shares of the scene."""

    pixels: Field
    place: Callable[[float], tuple[float, float]]


@dataclass
class Scene:
    """Below `shore`, water with this `swell` mirrors the backdrop."""

    backdrop: Field
    actors: list[Actor] = field(default_factory=list)
    shore: float = 1.0
    swell: float = 1.0
    water: tuple[float, float, float] = (0.72, 0.8, 0.86)

    @cached_property
    def _pixels(self) -> Field:
        return to_pixels(self.backdrop)

    @cached_property
    def _waves(self) -> tuple[Field, Field]:
        """Two ripple patterns in perspective, which take turns."""
        rows = HEIGHT - round(self.shore * HEIGHT)
        near = np.linspace(0, 1, rows, dtype=np.float32)[:, None]
        depth = 0.22 / (near + 0.22)
        across = WIDTH / 2 + (np.arange(WIDTH, dtype=np.float32) - WIDTH / 2) * depth * 2
        down = (depth * HEIGHT * 2).repeat(WIDTH, 1)
        rng = np.random.default_rng(rows)
        one, other = (
            cv2.remap(noise(rng, 30, 70, 0.75), across, down, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)
            * ((near + 0.08) * 14 * self.swell)
            for _ in range(2)
        )
        return one, other

    @cached_property
    def _mirror(self) -> tuple[Field, Field]:
        shore = round(self.shore * HEIGHT)
        down, across = np.mgrid[shore - 1 : 2 * shore - HEIGHT - 1 : -1, :WIDTH].astype(np.float32)
        return across, down

    def at(self, time: float) -> Field:
        """The whole scene as 8-bit RGB."""
        pixels = self._pixels.copy()
        shore = round(self.shore * HEIGHT)
        if shore < HEIGHT:
            one, other = self._waves
            waves = cv2.addWeighted(one, np.cos(time * 2.4), other, np.sin(time * 2.4), 0)
            across, down = self._mirror
            mirrored = cv2.remap(
                pixels[:shore], across + waves, down + 2 * waves, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT
            )
            pixels[shore:] = cv2.transform(mirrored, np.diag(self.water))
        for actor in self.actors:
            _paste(pixels, actor.pixels, *actor.place(time))
        return pixels

    def filmed(self, time: float, progress: float, size: tuple[int, int]) -> Field:
        """What a camera sees that pans and closes in as `progress` goes from 0 to 1."""
        scale = (0.93 - 0.13 * progress) * WIDTH / size[0]
        left = (WIDTH - size[0] * scale) * (0.1 + 0.8 * progress)
        top = (HEIGHT - size[1] * scale) * 0.5
        view = np.array([[scale, 0, left], [0, scale, top]])
        return cv2.warpAffine(self.at(time), view, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def cut_out(colours: Field, mask: Field) -> Field:
    return to_pixels(np.dstack([np.broadcast_to(colours, (*mask.shape, 3)), mask]))


def _paste(pixels: Field, cut: Field, x: float, y: float) -> None:
    """Lay a cut-out between pixels, so that slow movement is smooth."""
    height, width = cut.shape[:2]
    left, top = x * WIDTH - width / 2, y * HEIGHT - height / 2
    column, row = max(int(left), 0), max(int(top), 0)
    under = pixels[row : max(int(top) + height, 0), column : max(int(left) + width, 0)]
    if under.size:
        shift = np.array([[1, 0, left - column], [0, 1, top - row]])
        moved = Image.fromarray(
            cv2.warpAffine(cut, shift, under.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        )
        canvas = Image.fromarray(under)
        canvas.paste(moved, mask=moved)
        under[:] = np.asarray(canvas)
