"""Where networks train."""

from collections.abc import Iterator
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
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
