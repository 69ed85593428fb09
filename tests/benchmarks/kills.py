"""Kill Twinsight at random moments of scans, verdicts, imports, clean-ups and merges.

    python -m tests.benchmarks.kills [--rounds 200] [--seed 0] [--work merges]

A round passes if the library is sound, holds every acknowledged verdict and no half import, a resumed
scan gives the undisturbed result, every moved file and folder can be restored, and no process is left behind.
"""

import argparse
import os
import random
import tempfile
import traceback
from collections import Counter
from pathlib import Path

from tests.kills import WORKS, Trial


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--work", choices=WORKS, help="only this kind")
    options = parser.parse_args()
    rng, rounds, passed, verdicts = random.Random(options.seed), Counter(), Counter(), 0
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update({f"XDG_{name}_HOME": scratch for name in ("CACHE", "CONFIG", "DATA", "STATE")})
        trial = Trial(Path(scratch).resolve())
        for number in range(options.rounds):
            work = options.work or WORKS[number % len(WORKS)]
            rounds[work] += 1
            try:
                verdicts += trial.round(work, rng)
                passed[work] += 1
            except Exception:
                traceback.print_exc()
    for work, count in rounds.items():
        print(f"{work:20}{passed[work]} of {count} rounds passed")
    print(f"{verdicts:,} acknowledged verdicts were all there")
    raise SystemExit(passed != rounds)


if __name__ == "__main__":
    main()
