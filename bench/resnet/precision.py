"""precision.py RBMV MODEL PHOTO...: how far rounding ResNet-18's convolution weights moves the five best logits."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial

import torch
from safetensors.torch import load_file, save_file

RBMV, MODEL, *PHOTOS = sys.argv[1:]


def whole(most: int, weight: torch.Tensor) -> torch.Tensor:
    """With a scale for each output channel."""
    step = weight.abs().amax((1, 2, 3), keepdim=True).clamp_min(1e-30) / most
    return (weight / step).round() * step


ROUNDINGS: dict[str, Callable[[torch.Tensor], torch.Tensor]] = {
    "int8": partial(whole, 127),
    "bf16": lambda weight: weight.bfloat16().float(),
    "fp16": lambda weight: weight.half().float(),
    "int16": partial(whole, 32767),
}


def logits(model: str) -> torch.Tensor:
    texts = [subprocess.check_output([RBMV, "classify", "--model", model, photo], text=True) for photo in PHOTOS]
    return torch.tensor([float(line.split()[1]) for text in texts for line in text.splitlines()])


exact, state = logits(MODEL), load_file(MODEL)
for name, rounding in ROUNDINGS.items():
    with tempfile.NamedTemporaryFile() as file:
        save_file({key: rounding(value) if value.ndim == 4 else value for key, value in state.items()}, file.name)
        print(f"{name} {(logits(file.name) - exact).abs().max():.1e}")
