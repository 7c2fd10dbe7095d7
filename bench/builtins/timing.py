"""Times contenders side by side, and prints rows as bench/support/bench.hpp does."""

import statistics
import sys
import time
from collections.abc import Callable


def wants(work: str) -> bool:
    return len(sys.argv) < 2 or sys.argv[1] in work


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(*contenders: Callable[[], object], samples: int = 9) -> list[float]:
    """After one warm-up. The contenders take turns, so that a slow spell of the machine hits all alike."""
    rounds = [[seconds_of(work) for work in contenders] for _ in range(samples + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def verdict(is_met: bool) -> str:
    return "met" if is_met else "NOT MET"


def report(work: str, ours: float, peer: str, theirs: float, speedup: float = 0, time_ratio: float = 0) -> None:
    if time_ratio:
        judged = f"{ours / theirs:.2f}x its time, target at most {time_ratio}x: {verdict(ours <= time_ratio * theirs)}"
    elif not speedup:
        judged = f"{theirs / ours:.2f}x its speed, no target"
    else:
        judged = f"{theirs / ours:.2f}x its speed, target at least {speedup}x: {verdict(theirs >= speedup * ours)}"
    print(f"{work:<48} heddle {ours * 1e3:7.2f} ms | {peer} {theirs * 1e3:7.2f} ms | {judged}")


def check(is_right: bool, work: str) -> None:
    if not is_right:
        sys.exit(f"WRONG RESULT: {work}")
