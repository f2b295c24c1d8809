"""Makes, reads and writes an adapter, under the tensor names that PEFT uses."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from granite import Adapter, Granite

RANK = 16


def key(part: str, half: str) -> str:
    return f"base_model.model.{part}.lora_{half}.weight"


def new_adapter(model: Granite) -> Adapter:
    """B is zero, so the model starts out unchanged."""
    adapter = {}
    for name, parts in model.parts.items():
        outputs, inputs = zip(*parts.values(), strict=True)
        adapter[name] = torch.randn(RANK, inputs[0]) / inputs[0] ** 0.5, torch.zeros(sum(outputs), RANK)
    return adapter


def read_adapter(model: Granite, file: Path) -> Adapter:
    """The parts of one product share their A, as `write_adapter` leaves them."""
    stored = load_file(file)
    return {
        name: (stored[key(next(iter(parts)), "A")].float(), torch.cat([stored[key(p, "B")] for p in parts]).float())
        for name, parts in model.parts.items()
    }


def write_adapter(model: Granite, adapter: Adapter, file: Path) -> None:
    tensors = {}
    for name, parts in model.parts.items():
        a, b = (half.detach().cpu() for half in adapter[name])
        for part, rows in zip(parts, b.split([shape[0] for shape in parts.values()]), strict=True):
            tensors[key(part, "A")], tensors[key(part, "B")] = a.half(), rows.half()
    save_file(tensors, file)
