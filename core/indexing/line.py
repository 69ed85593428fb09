"""Files are read side by side, and written to the library one by one in their order.

That keeps ids in the order of first sight, whichever worker finishes first and wherever a scan is killed.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias, TypeVar

from twinsight.core.indexing.tasks import Task, Tasks

Result = TypeVar("Result")
# Steps yield a task and get its result, or its UnreadableError raised. They yield MY_TURN to wait
# until all earlier steps have ended.
Steps: TypeAlias = Generator[Task | None, Any, Result]
MY_TURN = None

# Files read ahead while an earlier one is slow. Each holds its signature in memory.
_LONGEST = 512


@dataclass(slots=True)
class _Place:
    steps: Steps[None]
    waiting: bool = False
    ended: bool = False


class Line:
    def __init__(self, tasks: Tasks, arrivals: Iterator[Steps[None]]) -> None:
        self.served = 0
        self._tasks = tasks
        self._arrivals = arrivals
        self._next = next(arrivals, None)
        self._places: deque[_Place] = deque()

    @property
    def empty(self) -> bool:
        return self._next is None and not self._places

    def admit(self) -> bool:
        """Begin with the next file, if there is one and there is room for it."""
        if self._next is None or len(self._places) >= _LONGEST:
            return False
        place, self._next = _Place(self._next), next(self._arrivals, None)
        self._places.append(place)
        self._advance(place, place.steps.send, None)
        return True

    def serve(self) -> bool:
        """Give the first file its turn, or see it off. False if it is still being read."""
        if not self._places:
            return False
        first = self._places[0]
        if first.waiting:
            first.waiting = False
            self._advance(first, first.steps.send, None)
        if first.ended:
            self._places.popleft()
            self.served += 1
        return first.ended or first.waiting

    def _advance(self, place: _Place, resume: Callable[[Any], Task | None], value: object) -> None:
        try:
            task = resume(value)
        except StopIteration:
            place.ended = True
            return
        if task is MY_TURN:
            place.waiting = True
        else:
            advance = partial(self._advance, place)
            self._tasks.start(task, partial(advance, place.steps.send), partial(advance, place.steps.throw))
