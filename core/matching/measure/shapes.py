"""Bars, boxes and discs that were drawn on a picture."""

import cv2
import numpy as np

from twinsight.core.media.frames import Pixels

# Paint keeps within this many levels of its colour.
_FLAT = 11
# How much of the picture behind the paint may show through.
_THROUGH = (0.0, 0.12, 0.25, 0.4, 0.55, 0.7)
# The share of a shape's rim that is paint, and of the ground just outside it that is not.
_RIM = 0.8
_OUTSIDE = 0.55
# Lettering may cover the rest of a shape.
_LEAST_PAINT = 0.45


def box(width: float, height: float) -> Pixels:
    """A brush with a middle pixel, unless it is 2 wide."""
    return np.ones([2 if side == 2 else round(side) | 1 for side in (height, width)], np.uint8)


def drawn_shape(picture: Pixels, behind: Pixels, region: Pixels, stroke: int) -> Pixels | None:
    """The mask of a rectangle or ellipse of one paint on `picture`, over a good part of `region`."""
    coat = paint(picture, behind, region)
    joined = cv2.morphologyEx(coat, cv2.MORPH_CLOSE, box(2 * stroke, stroke), borderType=cv2.BORDER_REPLICATE)
    count, labels = cv2.connectedComponents(cv2.morphologyEx(joined, cv2.MORPH_OPEN, box(3, 3)))
    votes = np.bincount(labels[region > 0], minlength=count)[1:]
    if count < 2 or votes.max() < 0.25 * region.sum():
        return None
    part = labels == 1 + votes.argmax()
    # Ground of the same colour may touch it. An ellipse is as wide as its widest row; a bar, as most rows.
    for share, is_round in ((0.5, False), (0.15, True)):
        rows = np.flatnonzero(part.sum(1) >= share * part.sum(1).max())
        columns = np.flatnonzero(part[rows].sum(0) >= share * len(rows))
        if len(columns) < stroke or len(rows) < stroke:
            continue
        shape = _figure(part.shape, (columns[0], rows[0], columns[-1], rows[-1]), is_round)
        inner = cv2.erode(shape, box(3, 3), borderType=cv2.BORDER_CONSTANT, borderValue=0)
        rim = inner - cv2.erode(inner, box(3, 3))
        grown = cv2.dilate(shape, box(3, 3))
        outside = cv2.dilate(grown, box(3, 3)) - grown
        painted, on_rim, beyond = (cv2.mean(coat, mask)[0] for mask in (shape, rim, outside))
        if shape.mean() <= 0.4 and painted >= _LEAST_PAINT and on_rim >= _RIM and 1 - beyond >= _OUTSIDE:
            return shape
    return None


def is_regular(region: Pixels) -> bool:
    """Whether it is a disc or an upright rectangle more exactly than things in front of a camera are."""
    x, y, width, height = cv2.boundingRect(region)
    solid = cv2.drawContours(
        region.copy(), cv2.findContours(region, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, 1, -1
    )
    disc = _figure(region.shape, (x, y, x + width - 1, y + height - 1), True)
    is_disc = 0.87 < width / height < 1.15 and (solid & disc).sum() >= 0.87 * (solid | disc).sum()
    return bool(solid.mean() <= 0.25 and (is_disc or solid.sum() >= 0.94 * width * height))


def _figure(size: tuple[int, ...], corners: tuple[int, int, int, int], is_round: bool) -> Pixels:
    left, top, right, bottom = map(int, corners)
    figure = np.zeros(size, np.uint8)
    if is_round:
        return cv2.ellipse(
            figure,
            (((left + right) / 2, (top + bottom) / 2), (right - left + 0.5, bottom - top + 0.5), 0),
            1,
            -1,
        )
    figure[top : bottom + 1, left : right + 1] = 1
    return figure


def paint(picture: Pixels, behind: Pixels, region: Pixels) -> Pixels:
    """Where the picture has the paint that is commonest in the region."""
    where = np.flatnonzero(region)
    where = where[:: len(where) // 96 + 1]
    seen, hidden = (side.reshape(region.size, -1)[where].T.copy() for side in (picture, behind))
    through = np.array(_THROUGH, np.float32)
    layers = seen[:, None] - through[:, None] * hidden[:, None]
    alike = (np.abs(layers[:, :, ::3, None] - layers[:, :, None]).max(0) <= 0.6 * _FLAT).sum(2)
    # Opaque paint is the likelier, where the picture behind is too plain to tell.
    share, sample = np.unravel_index(np.argmax(alike * (1 - 0.15 * through[:, None])), alike.shape)
    colour = layers[:, share, 3 * sample]
    flat: Pixels = cv2.inRange(
        picture - through[share] * behind, tuple((colour - _FLAT).tolist()), tuple((colour + _FLAT).tolist())
    )
    return flat // 255
