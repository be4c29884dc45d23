"""peer.py STEPS: times gated RBM training beside the same step in NumPy, on the same shifted patches."""

import subprocess
import sys
import tempfile

import numpy as np
from timing import print_blas, take_turns

PAIRS, BATCH, ROUNDS = 5000, 100, 61
RATE, MOMENTUM, SPARSITY, SPARSITY_RATE = 0.001, 0.9, 0.2, 0.01
random = np.random.default_rng(0)


def shifted_patches() -> np.ndarray:
    """Rows of a 14x14 patch of smooth noise, and the same moved by up to two pixels."""
    noise = random.standard_normal((PAIRS, 19, 19), np.float32)
    smooth = (noise[:, 1:, 1:] + noise[:, :-1, 1:] + noise[:, 1:, :-1] + noise[:, :-1, :-1]) / 2
    corners = random.integers(0, 5, (PAIRS, 2))
    moved = np.array([patch[y : y + 14, x : x + 14] for patch, (y, x) in zip(smooth, corners, strict=True)])
    return np.hstack([smooth[:, 2:16, 2:16].reshape(PAIRS, -1), moved.reshape(PAIRS, -1)])


class Gated:
    """All in float32, with the same ten matrix products as ours and updates in place."""

    def __init__(self) -> None:
        weights = [0.02 * random.standard_normal((units, 200), np.float32) for units in (196, 196, 100)]
        self.parameters = [*weights, np.zeros(196, np.float32), np.zeros(100, np.float32)]
        self.velocities = [np.zeros_like(parameter) for parameter in self.parameters]

    def step(self, x: np.ndarray, y: np.ndarray) -> None:
        wx, wy, wh, by, bh = self.parameters
        fx, fy = x @ wx, y @ wy
        fx_fy = fx * fy
        h = 1 / (1 + np.exp(-bh - fx_fy @ wh.T))
        fh = (random.random(h.shape, np.float32) < h).astype(np.float32) @ wh
        fx_fh = fx * fh
        y2 = fx_fh @ wy.T + by
        fy2 = y2 @ wy
        fx_fy2 = fx * fy2
        h2 = 1 / (1 + np.exp(-bh - fx_fy2 @ wh.T))
        fh2 = h2 @ wh
        miss = y - y2
        gradients = [
            x.T @ (fy * fh - fy2 * fh2),
            np.vstack([y, -y2]).T @ np.vstack([fx_fh, fx * fh2]),
            np.vstack([h, -h2]).T @ np.vstack([fx_fy, fx_fy2]),
            miss.sum(0),
            (h - h2).sum(0),
        ]
        for parameter, velocity, gradient in zip(self.parameters, self.velocities, gradients, strict=True):
            gradient *= RATE / BATCH
            velocity *= MOMENTUM
            velocity += gradient
            parameter += velocity
        bh += SPARSITY_RATE * (SPARSITY - h.mean(0))

    def error(self, x: np.ndarray, y: np.ndarray) -> float:
        wx, wy, wh, by, bh = self.parameters
        h = 1 / (1 + np.exp(-bh - (x @ wx * (y @ wy)) @ wh.T))
        return float(np.mean(((x @ wx * (h @ wh)) @ wy.T + by - y) ** 2))


def main() -> None:
    pairs, peer = shifted_patches(), Gated()
    print_blas()
    with tempfile.NamedTemporaryFile() as file:
        pairs.tofile(file.name)
        pipe = subprocess.PIPE
        with subprocess.Popen([sys.argv[1], file.name, str(PAIRS)], stdin=pipe, stdout=pipe, bufsize=0) as child:

            def ours() -> None:
                assert child.stdin and child.stdout
                child.stdin.write(b"\n")
                assert child.stdout.readline()

            def numpy() -> None:
                for batch in np.split(pairs, PAIRS // BATCH):
                    peer.step(batch[:, :196], batch[:, 196:])

            seconds = take_turns({"ours": ours, "numpy": numpy}, ROUNDS)
            errors = {
                "ours": float(child.communicate()[0]),
                "numpy": peer.error(pairs[:BATCH, :196], pairs[:BATCH, 196:]),
            }
    for name, time in seconds.items():
        print(f"{name}: {PAIRS / time:.0f} pairs/s, last reconstruction error {errors[name]:.3f}")
    print(f"gated_over_numpy {seconds['numpy'] / seconds['ours']:.2f}")


if __name__ == "__main__":
    main()
