"""JPEG XL for Pillow, decoded by imagecodecs."""

from typing import IO

import numpy as np
from PIL import Image, ImageFile

from twinsight.core.media.boxes import boxes
from twinsight.core.media.frames import check_size

SIGNATURES = b"\xff\x0a", b"\0\0\0\x0cJXL \r\n\x87\n"
# A header gives the height, and either the width or one of these shapes.
_SHAPES = None, (1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1)
_SIZE_BITS = 9, 13, 18, 30


class JpegXlFile(ImageFile.ImageFile):
    """The decoder turns the picture upright itself. An animation's frames are its pages."""

    format = "JXL"
    fp: IO[bytes]

    def _open(self) -> None:
        import imagecodecs

        data = self.fp.read()
        found = dict(reversed([(kind, bytes(box[8:])) for kind, box in boxes(data)]))
        for kind, box in boxes(data):
            if kind == b"brob":  # Any other box, compressed.
                found[bytes(box[8:12])] = bytes(imagecodecs.brotli_decode(bytes(box[12:])))
        size = _stated_size(found.get(b"jxlc") or found.get(b"jxlp", bytes(4) + data)[4:])
        check_size(*size)
        pixels = imagecodecs.jpegxl_decode(data, numthreads=1)
        is_one = sorted(pixels.shape[:2]) == sorted(size) and (pixels.ndim == 2 or pixels.shape[2] <= 4)
        self._frames, self._frame = pixels[None] if is_one else pixels, 0
        self.n_frames = len(self._frames)
        self.is_animated = self.n_frames > 1
        self.info.update(bit_depth=8 * pixels.itemsize, boxes=set(found), xmp=found.get(b"xml "))
        if exif := found.get(b"Exif"):
            self.info["exif"] = exif[4 + int.from_bytes(exif[:4]) :]
        self.seek(0)

    def seek(self, frame: int) -> None:
        pixels, self._frame = self._frames[frame], frame
        white = np.iinfo(pixels.dtype).max if pixels.dtype.kind == "u" else 1
        shown = Image.fromarray(
            pixels
            if white == 255
            else (pixels * np.float32(255 / white)).clip(0, 255).round().astype(np.uint8)
        )
        self.im, self._mode, self._size = shown.im, shown.mode, shown.size

    def tell(self) -> int:
        return self._frame


def _stated_size(codestream: bytes) -> tuple[int, int]:
    """The decoder would tell only after decoding, too late to refuse a huge picture."""
    bits = int.from_bytes(codestream[2:14], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, taken = divmod(bits, 1 << count)
        return taken

    in_eighths = take(1)

    def length() -> int:
        return 8 * (take(5) + 1) if in_eighths else take(_SIZE_BITS[take(2)]) + 1

    height, shape = length(), _SHAPES[take(3)]
    return height * shape[0] // shape[1] if shape else length(), height
