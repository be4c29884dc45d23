"""interchange.py RBMV: checks models against the safetensors package, and arrays against the forms that NumPy saves."""

import itertools
import sys
import tempfile
from pathlib import Path

import numpy as np
from digits import figures
from safetensors.numpy import load_file

TYPES = ["u1", "<i2", ">u2", "<i4", "<u4", ">i8", "<u8", "<f2", "<f4", ">f4", "<f8"]


def main(rbmv: Path, folder: Path) -> None:
    pixels = np.random.default_rng(0).integers(0, 256, (300, 6, 7))
    data, model, out = folder / "data.npy", folder / "model", folder / "hidden.npy"
    worst = 0.0
    for flags in (["--units", "binary"], ["--units", "gaussian", "--deviation-rate", "1"]):
        np.save(data, pixels)
        figures(rbmv, "rbm", "train", "--data", data, "--hidden", 150, *flags, "--out", model)
        tensors = load_file(model)
        rows = pixels.reshape(300, -1) / 255 / np.exp(tensors.get("log_deviation", 0))
        wanted = 1 / (1 + np.exp(-rows @ tensors["weight"].T - tensors["hidden_bias"]))
        for dtype, arrange in itertools.product(TYPES, (np.ascontiguousarray, np.asfortranarray)):
            np.save(data, arrange(pixels.astype(dtype)))
            figures(rbmv, "rbm", "infer", "--model", model, "--data", data, "--out", out)
            worst = max(worst, np.abs(np.load(out) - wanted).max())
    print(f"largest_difference {worst:.1e}")
    sys.exit(int(worst > 1e-5))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
