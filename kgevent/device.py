"""Where networks train."""

import torch

from kgevent.errors import KgeventError


def pick_device(name: str = "auto") -> torch.device:
    """`auto` is CUDA where there is one, else the CPU."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(name)
        torch.empty(0, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise KgeventError(f"Device {name!r} is not available here. Use --device cpu or --device auto.") from error
    return device
