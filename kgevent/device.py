"""Where networks train."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress

import torch

from kgevent.errors import KgeventError


def pick_device(name: str = "auto") -> torch.device:
    """`auto` is CUDA where there is a card that this build of torch can run on, else the CPU."""
    if name == "auto":
        with suppress(KgeventError):
            return pick_device("cuda" if torch.cuda.is_available() else "cpu")
        return torch.device("cpu")
    try:
        device = torch.device(name)
        (torch.ones(1, device=device) + 1).item()  # a card that is too old fails only once a kernel runs
    except (RuntimeError, AssertionError, ImportError) as error:
        raise KgeventError(f"Device {name!r} is not available here. Use --device cpu or --device auto.") from error
    return device


@contextmanager
def one_thread() -> Iterator[None]:
    """For small operations. torch's threads gain little on them, and wait long for each other on a busy machine."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def side_by_side[Part, Result](function: Callable[[Part], Result], batches: Iterable[Part]) -> Iterator[Result]:
    """Results in order. Each of torch's threads takes a whole batch, which is quicker than sharing one."""
    threads = torch.get_num_threads()
    pending: deque[Future[Result]] = deque()
    with one_thread(), ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        for batch in batches:
            pending.append(pool.submit(function, batch))
            if len(pending) > 2 * threads:  # or else all results would wait in memory
                yield pending.popleft().result()
        yield from (job.result() for job in pending)
