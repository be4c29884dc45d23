"""What the Python benchmarks share: taking turns, and saying which kernels the peers run."""

import statistics
import time
from collections.abc import Callable

from threadpoolctl import threadpool_info


def print_blas() -> None:
    """Name each BLAS that has been loaded so far."""
    for pool in threadpool_info():
        if pool["user_api"] == "blas":
            print(f"peer {pool['internal_api']} {pool['version']}, kernel {pool.get('architecture')}", end=", ")
            print(f"{pool['num_threads']} thread")


def take_turns(contenders: dict[str, Callable[[], object]], rounds: int, repeats: int = 1) -> dict[str, float]:
    """Each contender's median seconds over rounds in which every one runs `repeats` times together."""
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, run in contenders.items():
            for _ in range(repeats):
                start = time.perf_counter()
                run()
                seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(times) for name, times in seconds.items()}
