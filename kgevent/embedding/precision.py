"""Where bfloat16 is faster than float32."""

import torch


def has_bfloat16(device: torch.device | str) -> bool:
    """In hardware. Emulated, it is several times slower."""
    if torch.device(device).type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.device(device).type == "cpu" and torch.cpu._is_avx512_bf16_supported()
