"""Import listings of drawn cars from a site on loopback, and report the time, precision and recall.

    python -m tests.benchmarks.listings [--listings 10000] [--photographed 1.0]

The data is synthetic. A car is on one to five sites, each with its own watermark, spelling and placeholder.
One listing in ten has no photo of its car, and one in five of the rest has a price of its own. Some dealers
add their banner. A duplicate is right when it names the earliest listing of its car.
"""

import argparse
import csv
import random
import tempfile
import time
from pathlib import Path

from tests.media import scene
from tests.site import serve, watermarked
from twinsight.core.library.database import Library
from twinsight.core.listings import importing

SITES = ("autos", "motors", "wheels", "drive", "carpark")
DEALERS = 20


def advertise(site, count, photographed=1.0):
    """Rows for the table, each with the number of its car."""
    chance, rows, car = random.Random(0), [], 0

    def page(name, seed, place):
        if (path := f"/{SITES[place]}/{name}.jpg") not in site.pages:
            site.pages[path] = watermarked(scene(seed), SITES[place], place)
        return site.url + path

    while len(rows) < count:
        car += 1
        has_photos = car * photographed // 1 > (car - 1) * photographed // 1
        mileage, year, price = (
            chance.randrange(5, 250) * 1000,
            chance.randrange(2005, 2025),
            chance.randrange(20, 400) * 100,
        )
        fuel, views, dealer = (
            chance.choice(["diesel", "petrol"]),
            chance.choice([1, 1, 2]),
            chance.randrange(10 * DEALERS),
        )
        for place in chance.sample(range(len(SITES)), chance.choice([1, 1, 2, 2, 3, 5])):
            asked = price
            if chance.random() < 0.1 or not has_photos:
                images = [page("none", 0, place)] * chance.randrange(2)
            else:
                images = [page(f"{car}-{view}", 1000 + 2 * car + view, place) for view in range(views)]
                asked += 300 * (chance.random() < 0.2)
            images += [page(f"dealer{dealer}", 1 + dealer, place)] if dealer < DEALERS else []
            spelled = f"{mileage:,}".replace(",", ("", " ", ".", ",", "'")[place])
            rows.append(
                [
                    SITES[place],
                    f"{len(rows)}",
                    "|".join(images),
                    spelled,
                    year,
                    fuel.upper() if place % 2 else fuel,
                    asked,
                    car,
                ]
            )
    return chance.sample(rows, count)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--listings", type=int, default=10_000)
    parser.add_argument("--photographed", type=float, default=1.0, help="the share of cars with photos")
    options = parser.parse_args()
    count = options.listings
    with (
        serve() as site,
        tempfile.TemporaryDirectory() as scratch,
        Library(Path(scratch, "cars.sqlite")) as library,
    ):
        rows, table = advertise(site, count, options.photographed), Path(scratch, "cars.csv")
        with table.open("w", newline="", encoding="utf-8") as out:
            header = ["source", "id", "image", "Mileage", "Year", "Fuel type", "Price"]
            csv.writer(out).writerows([header, *(row[:-1] for row in rows)])
        photos = len(site.pages)
        for name in ("first import", "the same again"):
            began = time.perf_counter()
            result = importing.run(library, table, allow_private=True)
            print(f"{name}: {time.perf_counter() - began:.1f} s for {count:,} listings, {photos:,} photos")

    earliest, car_of = {}, {row[1]: row[-1] for row in rows}
    for row in rows:
        earliest.setdefault(row[-1], row[1])
    found = [outcome for outcome in result.outcomes if outcome.matched_by]
    true = sum(car_of[outcome.id] == car_of[outcome.duplicate_of_id] for outcome in found)
    right = sum(outcome.duplicate_of_id == earliest[car_of[outcome.id]] for outcome in found)
    print(*result.describe(), sep="\n")
    print(
        f"precision {true / max(len(found), 1):.4f} (same car), recall {right / (count - len(earliest)):.4f}"
    )


if __name__ == "__main__":
    main()
