"""Any number of unrelated files as rows of a library, with signatures distributed like real ones.

Real codes are far from uniform: edges, spots and horizons recur from photo to photo. So a mixture of
Bernoulli distributions is fitted to the codes of random crops of real photos, one for each kind of code. A
new signature takes the places, sizes and turns of one crop's views, and draws each code afresh from the
component of the real one.
"""

import cv2
import numpy as np

from twinsight.core.media.photo import Care, read_photo
from twinsight.core.model.alignment import Rect
from twinsight.core.signature.hashes import dhash
from twinsight.core.signature.signature import ORIENTED, SKETCH, VERSION, Signature
from twinsight.core.signature.sketches import sketches_of
from twinsight.core.signature.views import views_of

CROPS, ROUNDS = 1000, 15
# A component with few members would only repeat them.
COMPONENTS, LEAST_MEMBERS = 256, 90
# A mixture is smoother than the truth. With its log-odds times this, a real view meets drawn ones within 7,
# 10, 13 and 18 bits about as often as it meets those of other real photos.
SHARPENING = 1.25
BLOCK = 10_000


def of_crops(photos):
    """Signatures of many parts of these photos, which are far more varied than the photos themselves."""
    rng, signed = np.random.default_rng(1), []
    for path in photos:
        grey = cv2.cvtColor(read_photo(path, 1024, Care.DRAFT).pixels, cv2.COLOR_RGB2GRAY)
        for _ in range(-(-CROPS // len(photos))):
            height, width = (np.array(grey.shape) * rng.uniform(0.15, 0.6)).astype(int)
            y, x = rng.integers(len(grey) - height), rng.integers(grey.shape[1] - width)
            crop = cv2.resize(grey[y : y + height, x : x + width], (192, 144), interpolation=cv2.INTER_AREA)
            views = np.append(views_of(crop, Rect(), 32, oriented=24), sketches_of(crop))
            signed.append(Signature((dhash(crop),), None, Rect(), views))
    return signed


def fit(codes, components, rng):
    """Each component's chance of each bit in 256ths, and each code's component."""
    bits = np.unpackbits(np.ascontiguousarray(codes).view(np.uint8)).reshape(-1, 64).astype(np.float32)
    chances = 0.3 + 0.4 * bits[rng.integers(len(bits), size=components)]
    sizes = np.ones(components, np.float32)
    for _ in range(ROUNDS):
        fits = bits @ np.log(chances / (1 - chances)).T + np.log(1 - chances).sum(1) + np.log(sizes)
        shares = np.exp(np.maximum(fits - fits.max(1, keepdims=True), -30))
        shares /= shares.sum(1, keepdims=True)
        sizes = shares.sum(0) + 1
        chances = (shares.T @ bits + 0.5) / sizes[:, None]
    levels = 256 / (1 + (1 / chances - 1) ** SHARPENING)
    return levels.clip(0, 255).astype(np.uint8), fits.argmax(1)


class Others:
    def __init__(self, signatures):
        """They are all of photos, or all of videos."""
        self.rng, hashes = np.random.default_rng(1), np.array([each.dhashes for each in signatures], "<u8")
        self.kind = "photo" if hashes.shape[1] == 1 else "video"
        self.views = np.concatenate([each.views for each in signatures])
        self.counts = np.array([len(each.views) for each in signatures])
        # Sketches are uniform by design.
        self.levels, self.components = np.full((1, 64), 128, np.uint8), np.zeros(len(self.views), int)
        for kind in filter(np.any, (self.views["turn"] < SKETCH, self.views["turn"] >= ORIENTED)):
            self.components[kind] = self._fit(self.views["code"][kind])
        self.hash_components = self._fit(hashes.ravel()).reshape(hashes.shape)

    def _fit(self, codes):
        count = min(COMPONENTS, 1 + len(codes) // LEAST_MEMBERS)
        levels, components = fit(codes, count, self.rng)
        self.levels = np.concatenate([self.levels, levels])
        return components + len(self.levels) - count

    def _codes(self, components):
        noise = self.rng.bit_generator.random_raw(8 * len(components)).view(np.uint8).reshape(-1, 64)
        return np.packbits(noise < self.levels.take(components, axis=0)).view("<u8")

    def draw(self, count):
        """The dHashes and the views of so many new files, as they are stored."""
        photos = self.rng.integers(len(self.counts), size=count)
        ends = self.counts[photos].cumsum()
        chosen = np.arange(ends[-1]) + np.repeat(self.counts.cumsum()[photos] - ends, self.counts[photos])
        views = self.views.take(chosen)
        views["code"] = self._codes(self.components[chosen])
        data, edges = views.tobytes(), (np.append(0, ends) * views.itemsize).tolist()
        hashes = self._codes(self.hash_components[photos].ravel()).reshape(count, -1)
        return [(hashes[n].tobytes(), data[edges[n] : edges[n + 1]]) for n in range(count)]

    def add_to(self, library, count):
        sql, picture = library.sql, np.array(Rect()).tobytes()
        for done in range(0, count, BLOCK):
            (last,) = sql.execute("SELECT coalesce(max(id), 0) FROM contents").fetchone()
            (place,) = sql.execute("SELECT coalesce(max(searched), 0) FROM signatures").fetchone()
            drawn = dict(enumerate(self.draw(min(BLOCK, count - done)), last + 1))
            with library.unsynced(), library.transaction():
                sql.executemany(
                    "INSERT INTO contents"
                    " (id, fingerprint, size, last_path, kind, width, height, format, has_sound, damaged)"
                    " VALUES (?1, ?1, ?1, ?2, ?3, 640, 480, 'JPEG', 0, 0)",
                    ((n, b"/archive/%d" % n, self.kind) for n in drawn),
                )
                sql.execute(
                    "INSERT INTO files (path, content_id, size, modified_ns)"
                    " SELECT last_path, id, size, 0 FROM contents WHERE id > ?",
                    (last,),
                )
                sql.executemany(
                    "INSERT INTO signatures VALUES (?, ?, ?, ?, NULL, ?)",
                    ((n, VERSION, place + n - last, hashed, picture) for n, (hashed, _) in drawn.items()),
                )
                sql.executemany(
                    "INSERT INTO signature_views VALUES (?, ?)",
                    ((n, views) for n, (_, views) in drawn.items()),
                )
