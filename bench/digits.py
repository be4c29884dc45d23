"""What the RBM and feature benchmarks share: MNIST, other programs' models as our files, and our figures."""

import subprocess
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file


def read_images(path: Path) -> np.ndarray:
    return np.fromfile(path, np.uint8, offset=16).reshape(-1, 784)


def save_rbm(path: Path, weight: np.ndarray, visible_bias: np.ndarray, hidden_bias: np.ndarray) -> None:
    tensors = {"weight": weight, "visible_bias": visible_bias, "hidden_bias": hidden_bias}
    save_file({name: np.ascontiguousarray(values, np.float32) for name, values in tensors.items()}, path)


def figures(*command: object) -> dict[str, str]:
    """The `name value` lines that a command prints."""
    output = subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True).stdout
    return dict(line.split(" ", 1) for line in output.splitlines())
