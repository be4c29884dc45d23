"""What the Python benchmarks share: taking turns, and saying which kernels the peers run."""

import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack

from threadpoolctl import threadpool_info


def print_blas() -> None:
    """Name each BLAS that has been loaded so far."""
    for pool in threadpool_info():
        if pool["user_api"] == "blas":
            print(f"peer {pool['internal_api']} {pool['version']}, kernel {pool.get('architecture')}", end=", ")
            print(f"{pool['num_threads']} thread")


def take_turns(
    contenders: dict[str, Callable[[], object]], rounds: int, repeats: int = 1, fastest: bool = False
) -> dict[str, float]:
    """Each contender's median or fastest seconds, over rounds in which every one runs `repeats` times together."""
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, run in contenders.items():
            for _ in range(repeats):
                start = time.perf_counter()
                run()
                seconds[name].append(time.perf_counter() - start)
    return {name: min(times) if fastest else statistics.median(times) for name, times in seconds.items()}


def child_turn(stack: ExitStack, *command: object) -> Callable[[], object]:
    """Starts a program that takes a turn for each line that it reads, and answers with a line."""
    pipe = subprocess.PIPE
    child = stack.enter_context(subprocess.Popen([str(word) for word in command], stdin=pipe, stdout=pipe, bufsize=0))

    def turn() -> None:
        assert child.stdin and child.stdout
        child.stdin.write(b"\n")
        assert child.stdout.readline()

    return turn
