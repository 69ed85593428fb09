"""Stretches of a spare's running time, in words."""

from collections.abc import Sequence

from twinsight.core.model.timing import clock


def joined(times: Sequence[float], gap: float) -> list[tuple[float, float]]:
    """The first and last of each run of these times with no wider gap in it."""
    found: list[tuple[float, float]] = []
    for time in times:
        start = found.pop()[0] if found and time - found[-1][1] <= gap else time
        found.append((start, time))
    return found


def describe(what: str, stretches: Sequence[tuple[float, float]]) -> tuple[str, ...]:
    """Such as "footage from 0:09 to 0:11 and in 2 more places". Nothing for no stretches."""
    if not stretches:
        return ()
    start, end = map(clock, max(stretches, key=lambda stretch: stretch[1] - stretch[0]))
    more = len(stretches) - 1
    elsewhere = f" and in {more} more place{'s' * (more > 1)}" if more else ""
    return (f"{what} {f'at {start}' if start == end else f'from {start} to {end}'}{elsewhere}",)
