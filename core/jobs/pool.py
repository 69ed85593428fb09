"""pebble's process pool, mended so that a worker's death is noticed whenever it comes."""

from collections.abc import Callable, Iterable
from concurrent.futures.process import BrokenProcessPool
from threading import Event
from typing import Any

import pebble
from pebble.pool.process import PoolManager

from twinsight.core.jobs.spawning import SPAWN

# How often pebble looks for crashes and for its own end. Its default adds 0.2 s to every scan.
pebble.CONSTS.sleep_unit = 0.02
# The workers' shared pipe is taken to be stuck after this long. Less could restart a pool that is only busy.
_STUCK_SECONDS = 5.0


class Pool(pebble.ProcessPool):
    def __init__(self, count: int, prepare: Callable[..., object], arguments: Iterable[object]) -> None:
        super().__init__(count, initializer=prepare, initargs=arguments, context=SPAWN)
        self._pool_manager = _Manager(self._context, SPAWN)


class _Manager(PoolManager):
    """One of pebble's threads reads which task each worker took, and another looks for dead workers.

    Left alone, the second can come first and find no task to blame. That task then waits for its time limit.
    """

    _caught_up: Event | None = None

    def process_next_message(self, timeout: float) -> None:
        pipe = self.worker_manager.pool_channel
        if (awaited := self._caught_up) and not awaited.is_set() and pipe and not pipe.poll(0):
            awaited.set()
        super().process_next_message(timeout)

    def handle_worker_expiration(self, expiration: tuple[Any, ...]) -> None:
        self._caught_up = Event()
        if self.context.alive:
            self._caught_up.wait(_STUCK_SECONDS)
        super().handle_worker_expiration(expiration)
        # One that died while it read a task or wrote a result has the pipe's lock for good.
        assert self.worker_manager.workers_channel
        with self.worker_manager.workers_channel.lock(timeout=_STUCK_SECONDS) as free:
            if not free:
                raise BrokenProcessPool("A worker died while it used the pipe")
