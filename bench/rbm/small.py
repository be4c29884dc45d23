"""small.py RBMV MNIST: the exact test likelihood of 16 hidden units after 20 epochs, ours beside scikit-learn's."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from digits import figures, read_images, save_rbm
from sklearn.neural_network import BernoulliRBM


def main(rbmv: Path, mnist: Path, model: Path) -> None:
    train, test = mnist / "train-images-idx3-ubyte", mnist / "t10k-images-idx3-ubyte"

    def report(name: str) -> None:
        print(name, figures(rbmv, "rbm", "eval", "--model", model, "--data", test, "--binarize")["log_likelihood"])

    figures(rbmv, "rbm", "train", "--data", train, "--binarize", "--hidden", 16, "--epochs", 20, "--out", model)
    report("ours")
    rows = (read_images(train) > 127).astype(np.float32)
    for name, batch, rate in (("defaults", 10, 0.1), ("batch_100", 100, 0.1), ("batch_100_rate_0.01", 100, 0.01)):
        peer = BernoulliRBM(16, n_iter=20, random_state=0, batch_size=batch, learning_rate=rate).fit(rows)
        save_rbm(model, peer.components_, peer.intercept_visible_, peer.intercept_hidden_)
        report(f"scikit_learn_{name}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(sys.argv[2]), Path(folder) / "model")
