"""What a labelled library holds. Two files are duplicates when they show the same work."""

import csv
from collections import defaultdict


class Truth:
    """By file name: `works` it shows, and its `edits`.

    `wanted` has each (original, copy) pair with its edit.
    """

    def __init__(self, folder):
        with (folder / "truth.csv").open(newline="", encoding="utf-8", errors="surrogateescape") as source:
            rows = list(csv.DictReader(source))
        self.works = defaultdict(set)
        for row in rows:
            self.works[row["file"]].add(row["work"])
        self.edits = {row["file"]: row["edit"] for row in rows}
        originals = {row["work"]: row["file"] for row in rows if row["edit"] == "original"}
        self.wanted = {
            frozenset((originals[row["work"]], row["file"])): row["edit"]
            for row in rows
            if row["edit"] != "original"
        }

    def duplicates(self, one, other):
        return bool(self.works[one] & self.works[other])
