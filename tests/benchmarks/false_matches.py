"""Predict from 1,000 files what happens among 100,000, and compare.

    python -m tests.benchmarks.false_matches hashes [--idx FILE...]
    python -m tests.benchmarks.false_matches photos [--files 100000] [--keep FOLDER]

`hashes` tries the dHash forecast on 20 libraries of 1,000, from `scale.clustered_hashes` or from pictures in
the IDX format, such as Fashion-MNIST's. `photos` scans 1,000 of `synthetic.leaves`, and tries both measures.
To save time, its production files are signed in memory, and written only once a search proposes them.

No picture has a copy, so every match is false. The truth is the share of new files that get one: of
3,000 for dHash, and 1,000 for `distance`.
"""

import argparse
import gzip
import tempfile
from pathlib import Path

import cv2
import numpy as np

import twinsight
from tests.benchmarks.scale import clustered_hashes
from tests.benchmarks.synthetic import SIZE, leaves
from tests.rows import PHOTO, add_content
from twinsight.core.api.comparing import compare
from twinsight.core.indexing.candidates import Finder
from twinsight.core.library import signatures
from twinsight.core.library.database import Library
from twinsight.core.library.distribution import Scale
from twinsight.core.media.frames import fit
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure
from twinsight.core.model.tuning import Production
from twinsight.core.signature import signing
from twinsight.core.signature.hashes import INFORMATIVE_BITS, dhash, dhash_distances
from twinsight.core.tuning import false_matches

FEW, NEW, LIBRARIES = 1000, 3000, 20
SHARES = (0.01, 0.05, 0.2, 0.5)


def try_hashes(name, hashes):
    hashes = hashes[(np.bitwise_count(hashes) >= INFORMATIVE_BITS).any(1)]
    hashes = hashes[np.random.default_rng(0).permutation(len(hashes))]
    new, stored = hashes[:NEW], hashes[NEW:][:100_000]
    nearest = np.array([np.nanmin(dhash_distances(one, stored)) for one in new])
    scale = Scale(Kind.PHOTO if hashes.shape[1] == 1 else Kind.VIDEO, Measure.DHASH)
    forecasts = [
        false_matches.forecast(
            false_matches.by_dhash(stored[n * FEW :][:FEW], np.arange(FEW), scale),
            scale,
            Production(len(stored)),
        )
        for n in range(LIBRARIES)
    ]
    print(f"{name}, among {len(stored):,}")
    for bits in np.unique(np.quantile(nearest, SHARES, method="lower")):
        true, told = (nearest <= bits).mean(), np.array([one.at(bits).wrongly_matched for one in forecasts])
        held = np.count_nonzero((told[:, 1] <= true) & (true <= told[:, 2]))
        print(
            f"  at {bits:g}: {true:.1%}; predicted {np.median(told[:, 0]):.1%}; held by {held} of {LIBRARIES}"
        )
    reached = [(nearest <= one.loosest).mean() for one in forecasts if one.loosest is not None]
    print(
        f"  {len(reached)} suggest a threshold for 1%"
        + (f", which gives {min(reached):.1%} to {max(reached):.1%}" if reached else "")
    )


def signed(seed):
    small = cv2.resize(leaves(seed), fit(*SIZE, signing.PHOTO_LONGEST))
    return signing._sign_photo(cv2.cvtColor(small, cv2.COLOR_BGR2RGB), PHOTO)


def written(folder, seed):
    folder.mkdir(exist_ok=True)
    if not (path := folder / f"{seed}.jpg").exists():
        cv2.imwrite(str(path), leaves(seed), [cv2.IMWRITE_JPEG_QUALITY, 85])
    return path


def try_photos(folder, files):
    """A stored picture's seed is its content id."""
    with Library(folder / "production.sqlite") as production:
        for start in range(len(signatures.dhashes(production, Kind.PHOTO)[0]), files, FEW):
            with production.transaction():
                for seed in range(start + 1, start + FEW + 1):
                    signatures.save(production, add_content(production, f"/{seed}.jpg"), signed(seed))
                    signatures.mark_searched(production, seed)
        try_hashes("dHash", signatures.dhashes(production, Kind.PHOTO)[1])
        finder, nearest = Finder(production), []
        for seed in range(10**9, 10**9 + FEW):
            others = (written(folder / "met", n) for n in finder.candidates(Kind.PHOTO, signed(seed)))
            distances = [compare(written(folder / "met", seed), other).distance for other in others]
            nearest.append(min(distances, default=100))
    for seed in range(1, FEW + 1):
        written(folder / "few", seed)
    with twinsight.open(folder / "few.sqlite", create=True) as library:
        library.scan(folder / "few")
        forecast = library.false_matches("photo", "distance", files)
    print(f"distance, among {files:,}; for 1% it suggests {forecast.loosest}")
    for value in (20, 40, 60, 80, 95):
        cost, true = forecast.at(value), (np.array(nearest) <= value).mean()
        print(f"  at {value}: {true:.1%}; predicted {cost.wrongly_matched} {cost.basis}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("hashes", "photos"))
    parser.add_argument("--idx", type=Path, nargs="+", help="gzipped pictures of 28 by 28")
    parser.add_argument("--files", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the libraries for the next time")
    options = parser.parse_args()
    if options.what == "photos":
        with tempfile.TemporaryDirectory() as scratch:
            try_photos(options.keep or Path(scratch), options.files)
    elif options.idx:
        pixels = np.frombuffer(
            b"".join(gzip.decompress(path.read_bytes())[16:] for path in options.idx), np.uint8
        )
        try_hashes("pictures", np.array([[dhash(one)] for one in pixels.reshape(-1, 28, 28)], np.uint64))
    else:
        for name, slots in ("photos", 1), ("videos", 8):
            try_hashes(name, clustered_hashes(150_000, slots)[np.arange(150_000) % 10 != 0])


if __name__ == "__main__":
    main()
