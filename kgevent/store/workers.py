"""Run one function over shards: in this process, on local cores, or on a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice

from kgevent import own_process
from kgevent.collector import collector_paused
from kgevent.errors import KgeventError, import_extra

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_ENVIRONMENT = {
    **ONE_THREAD,
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e9",  # by default, loky takes our bounded caches for a leak and restarts the worker
}
_RESUME = "Finished shards are kept: run the command again to resume"


@dataclass(frozen=True)
class Workers:
    """`count` local processes (default: one per core), or the Dask scheduler at `cluster`."""

    count: int | None = None
    cluster: str | None = None

    def __post_init__(self) -> None:
        if self.count is not None and self.count < 1:
            raise KgeventError(f"--workers must be 1 or more, not {self.count}.")

    def map[Part, Result](self, function: Callable[[Part], Result], shards: Iterable[Part]) -> Iterator[Result]:
        """Results in order. `function` must pickle, and may run twice for a shard, so it writes atomically."""
        shards = iter(shards)
        first = list(islice(shards, 2))
        if not first or (not self.cluster and (len(first) == 1 or self._processes() == 1)):
            yield from map(function, chain(first, shards))
            return
        with _dask(self.cluster) if self.cluster else processes(self._processes()) as executor:
            pending: deque[Future[Result]] = deque()
            try:
                pending.extend(executor.submit(_run, function, shard) for shard in chain(first, shards))
                while pending:
                    yield pending.popleft().result()
            finally:
                for future in pending:
                    future.cancel()

    def _processes(self) -> int:
        from loky import cpu_count

        return self.count or cpu_count()


@contextmanager
def processes(count: int, variables: dict[str, str] | None = None) -> Iterator[Executor]:
    # Unlike multiprocessing, loky neither forks a threaded parent nor reruns the user's script in each worker.
    from loky import ProcessPoolExecutor

    environment = _ENVIRONMENT | (variables or {})
    executor = ProcessPoolExecutor(count, env=environment, initializer=_start_worker, initargs=(os.getpid(),))
    try:
        yield executor
    except BrokenExecutor as error:
        raise KgeventError(f"A worker process died, perhaps out of memory. {_RESUME}, with fewer --workers.") from error
    finally:
        executor.shutdown(kill_workers=True)


@collector_paused()
def _run[Part, Result](function: Callable[[Part], Result], shard: Part) -> Result:
    result = function(shard)
    own_process.settle()
    return result


def _start_worker(parent: int) -> None:
    """A killed command must leave no worker writing to a run that it no longer locks."""
    import signal
    import threading
    import time

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    own_process.claim()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _dask(address: str) -> Iterator[Executor]:
    distributed = import_extra("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise KgeventError(f"No Dask scheduler answers at {address}. Start one with `dask scheduler`.") from error
    with client:
        try:
            yield client.get_executor(pure=False)
        except distributed.KilledWorker as error:
            raise KgeventError(f"Several Dask workers died on one shard. {_RESUME}.") from error
