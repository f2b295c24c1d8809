"""Products with the base model's weights, which training never changes."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

Product = Callable[[Tensor], Tensor]

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
ON_GPU = DEVICE.type == "cuda"
_CPU = torch.cpu.get_capabilities()
# A CPU without these instructions emulates them, far more slowly than it multiplies plain floats.
DTYPE = torch.bfloat16 if ON_GPU or _CPU.get("avx512_bf16") else torch.float32
USE_INT8 = not ON_GPU and bool(_CPU.get("avx512_vnni"))


def to_int8(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each row as whole numbers, and the scale that restores it."""
    scales = rows.abs().amax(-1, keepdim=True).clamp_min(1e-30) / 126
    return (rows / scales).round_().to(torch.int8), scales


def int8_product(rows: Tensor, matrix: Tensor) -> Tensor:
    whole, scales = to_int8(rows)
    return torch._int_mm(whole, matrix).to(rows.dtype).mul_(scales)


class Int8Linear(torch.autograd.Function):
    """Rounds activations and gradients to 8 bits, where a CPU multiplies three times as fast as in bf16."""

    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, scales: Tensor) -> Tensor:
        ctx.save_for_backward(weight, scales)
        return int8_product(rows, weight.T).mul_(scales)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        weight, scales = ctx.saved_tensors
        return int8_product(gradients[0] * scales, weight), None, None


def rounded(rows: Tensor) -> Tensor:
    """Activations as the engine will round them. The gradient passes as if they were exact."""
    whole, scales = to_int8(rows.detach())
    return rows + (whole * scales - rows.detach())


def frozen_linear(weight: Tensor) -> Product:
    if not USE_INT8:
        kept = weight.to(DEVICE, DTYPE)
        return lambda rows: functional.linear(rounded(rows), kept)
    # The scales are rounded before they are used, so that restoring the weights adds no error of its own.
    scales = (weight.float().abs().amax(1).clamp_min(1e-30) / 126).to(DTYPE)
    whole = (weight.float() / scales[:, None]).round().to(torch.int8)
    return lambda rows: Int8Linear.apply(rows, whole, scales)
